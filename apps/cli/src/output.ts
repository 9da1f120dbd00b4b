import { type FirewallError, labelled, type NamedFirewall } from "@pi-clavister/cos-client";

type Target = Pick<NamedFirewall, "name" | "oneOfSeveral">;

/** What one firewall has to say: results on stdout, everything else on stderr. */
export class Output {
  /** The fields of the JSON result. */
  readonly data: Record<string, unknown> = {};
  readonly #target: Target;
  readonly #json: boolean;
  /** Firewalls that run side by side print whole, as each ends. */
  readonly #held: string[] | undefined;
  #labelled = false;

  constructor(target: Target, { json = false, all = false }: { json?: boolean; all?: boolean }) {
    this.#target = target;
    this.#json = json;
    this.#held = all ? [] : undefined;
  }

  result(text: string): void {
    if (this.#json || !text) return;
    if (this.#held) this.#held.push(text);
    else this.#print(text);
  }

  remark(text: string): void {
    if (text) process.stderr.write(`${labelled(this.#target, text)}\n`);
  }

  /** Rewrites one line on a terminal, and adds a line to a log. */
  progress(text: string): void {
    const line = this.#target.oneOfSeveral ? `${this.#target.name}: ${text}` : text;
    process.stderr.write(process.stderr.isTTY ? `\x1b[K${line.slice(0, process.stderr.columns - 1)}\r` : `${line}\n`);
  }

  endProgress(): void {
    if (process.stderr.isTTY) process.stderr.write("\x1b[K");
  }

  fail(error: FirewallError): void {
    const { outcome, code, reason, report } = error;
    this.data.error = {
      outcome,
      code,
      reason,
      output: report.output,
      lateOutput: report.lateOutput,
      notes: report.alert ? [report.alert, ...report.notes] : report.notes,
    };
    this.endProgress();
    this.end();
    this.remark(error.message);
  }

  end(): void {
    if (this.#json) {
      process.stdout.write(`${JSON.stringify({ firewall: this.#target.name, ok: !this.data.error, ...this.data })}\n`);
    } else if (this.#held && (this.#held.length > 0 || !this.data.error)) {
      this.#print(this.#held.join("\n"));
    }
  }

  #print(text: string): void {
    process.stdout.write(`${this.#labelled ? text : labelled(this.#target, text)}\n`);
    this.#labelled = true;
  }
}
