import { reportCapture } from "./capture.ts";
import { type ErrorCode, FirewallError } from "./errors.ts";
import type { Fault } from "./fault.ts";
import type { CommandResult } from "./report.ts";
import type { Secrets } from "./secrets.ts";
import { redactedRows } from "./table-rows.ts";

/** Fields that hold our own words, and those of a result that hold paths. A password such as `admin` must not alter them. */
const OUR_WORDS = new Set(["status", "holds", "commit", "source", "kind", "verdict", "code", "state"]);
const OUR_PATHS = new Set(["path", "from", "to", "newSettings", "backup"]);
/** Failures on this computer, whose reasons name its files and never quote the firewall or a secret. */
const LOCAL_FAILURES: ErrorCode[] = [
  "no-config",
  "bad-config",
  "no-credential",
  "save-failed",
  "key-store",
  "no-backup",
  "bad-backup",
];

/** The one way out of this package: results, events and failures are redacted here, after they were interpreted. */
export class Exit {
  readonly #secrets: Secrets;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /** A copy of plain data with every string redacted. */
  readonly value = <Value>(value: Value): Value => this.#copy(value, new Map());

  /** A long result repeats a few strings many times, so `shown` remembers them. */
  #copy<Value>(value: Value, shown: Map<string, string>): Value {
    if (typeof value === "string") {
      const text = shown.get(value) ?? this.#secrets.redact(value);
      shown.set(value, text);
      return text as Value;
    }
    if (Array.isArray(value)) return value.map((item) => this.#copy(item, shown)) as Value;
    if (typeof value !== "object" || value === null || value instanceof FirewallError) return value;
    const fields: [string, unknown][] = Object.entries(value);
    for (const entry of fields) {
      const [name, field] = entry;
      if (!(OUR_WORDS.has(name) && /^[a-z -]+$/.test(String(field)))) entry[1] = this.#copy(field, shown);
    }
    return Object.fromEntries(fields) as Value;
  }

  result<Result>(result: Result): Result {
    const paths = Object.entries(result ?? {}).filter(
      ([name, field]) => OUR_PATHS.has(name) && typeof field === "string",
    );
    return paths.length > 0 ? { ...this.value(result), ...Object.fromEntries(paths) } : this.value(result);
  }

  command(result: CommandResult, withRows: boolean | undefined): CommandResult {
    const shown = this.value(result);
    return withRows ? { ...shown, rows: redactedRows(result.output, shown.output, this.value) } : shown;
  }

  failure(fault: Fault, lateOutput = ""): FirewallError {
    const { outcome, code, alert, notes, details } = fault;
    const shown = this.value({ alert, notes, lateOutput, details });
    const reason = LOCAL_FAILURES.includes(code) ? fault.reason : this.value(fault.reason);
    const { diagnostics } = shown.details;
    const capture = diagnostics
      ? reportCapture(
          this.#secrets.redactUnfinished(fault.output),
          diagnostics,
          outcome === "outcome unknown",
          details.incomplete === true,
        )
      : { output: this.value(fault.output), notes: [] };
    const report = { alert: shown.alert, lateOutput: shown.lateOutput, ...capture };
    return new FirewallError(
      outcome,
      code,
      reason,
      { ...report, notes: [...capture.notes, ...shown.notes] },
      shown.details,
    );
  }
}
