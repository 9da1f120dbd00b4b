import {
  type Failure,
  formatAsides,
  formatReport,
  type Label,
  labelled,
  type Report,
  type Sink,
} from "@pi-clavister/subcommands";
import { fit } from "./fit.ts";

let lastProgress = "";

/** Rewrites one line on a terminal, and adds a line to a log when there is something new to say. */
export function showProgress(text: string): void {
  const { isTTY, columns } = process.stderr;
  if (isTTY) process.stderr.write(`\x1b[K${text.slice(0, (columns || 80) - 1)}\r`);
  else if (text.replace(/\d+/g, "") !== lastProgress.replace(/\d+/g, "")) process.stderr.write(`${text}\n`);
  lastProgress = text;
}

export function endProgress(): void {
  if (lastProgress && process.stderr.isTTY) process.stderr.write("\x1b[K");
  lastProgress = "";
}

export function remark(text: string): void {
  endProgress();
  process.stderr.write(`${fit(text, process.stderr)}\n`);
}

/** A pipe takes all that is written, and keeps in memory what its reader has not taken yet. */
export function drain(): Promise<void> {
  return new Promise((resolve) => process.stdout.write("", () => resolve()));
}

function isBatches(value: unknown): value is AsyncIterable<unknown[]> {
  return Symbol.asyncIterator in Object(value);
}

/** One object on one line. A field that comes in batches is printed last, as they come. */
async function printJson(json: Record<string, unknown>): Promise<void> {
  const field = Object.keys(json).find((name) => isBatches(json[name])) ?? "";
  const { [field]: batches, ...rest } = json;
  if (!isBatches(batches)) return void process.stdout.write(`${JSON.stringify(json)}\n`);
  process.stdout.write(JSON.stringify({ ...rest, [field]: [] }).slice(0, -"]}".length));
  try {
    let comma = "";
    for await (const batch of batches) {
      process.stdout.write(comma + JSON.stringify(batch).slice(1, -1));
      comma = ",";
      await drain();
    }
    // After a failure the object stays open, so that nobody takes a part for the whole.
    process.stdout.write("]}");
  } finally {
    process.stdout.write("\n");
  }
}

/** What one firewall has to say: results on stdout, everything else on stderr. */
export class ShellOutput implements Sink {
  readonly #label: Label;
  readonly #json: boolean;
  readonly #folds: boolean;
  /** Firewalls that run side by side print whole, as each ends. */
  readonly #held: string[] | undefined;
  #labelled = false;

  constructor(label: Label, { json, sideBySide, folds }: Record<"json" | "sideBySide" | "folds", boolean>) {
    this.#label = label;
    this.#json = json;
    this.#folds = folds;
    this.#held = sideBySide ? [] : undefined;
  }

  write(report: Report): void {
    this.notice(report.alert ?? "");
    const text = [report.headline, report.output].filter(Boolean).join("\n");
    if (text && this.#held) this.#held.push(text);
    else if (text) this.#print(text);
    this.notice(formatAsides(report));
  }

  notice(text: string): void {
    if (text) remark(labelled(this.#label, text));
  }

  progress(text: string): void {
    showProgress(this.#label.oneOfSeveral ? `${this.#label.name}: ${text}` : text);
  }

  async end(json: Record<string, unknown>, failure?: Failure): Promise<void> {
    endProgress();
    if (this.#json) await printJson(json);
    else if (this.#held && (this.#held.length > 0 || !failure)) this.#print(this.#held.join("\n"));
    if (failure) this.notice(formatReport(failure.report));
  }

  #print(text: string): void {
    if (this.#json) return;
    endProgress();
    const shown = this.#folds ? fit(text, process.stdout) : text;
    process.stdout.write(`${this.#labelled ? shown : labelled(this.#label, shown)}\n`);
    this.#labelled = true;
  }
}
