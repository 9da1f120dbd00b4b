import {
  type Failure,
  formatAsides,
  formatReport,
  type Label,
  labelled,
  type Report,
  type Sink,
} from "@pi-clavister/subcommands";

/** What one firewall has to say: results on stdout, everything else on stderr. */
export class ShellOutput implements Sink {
  readonly #label: Label;
  readonly #json: boolean;
  /** Firewalls that run side by side print whole, as each ends. */
  readonly #held: string[] | undefined;
  #labelled = false;
  #showsProgress = false;

  constructor(label: Label, { json, sideBySide }: { json: boolean; sideBySide: boolean }) {
    this.#label = label;
    this.#json = json;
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
    this.#endProgress();
    if (text) process.stderr.write(`${labelled(this.#label, text)}\n`);
  }

  /** Rewrites one line on a terminal, and adds a line to a log. */
  progress(text: string): void {
    const { isTTY, columns } = process.stderr;
    const line = this.#label.oneOfSeveral ? `${this.#label.name}: ${text}` : text;
    process.stderr.write(isTTY ? `\x1b[K${line.slice(0, columns - 1)}\r` : `${line}\n`);
    this.#showsProgress = isTTY;
  }

  end(json: Record<string, unknown>, failure?: Failure): void {
    this.#endProgress();
    if (this.#json) process.stdout.write(`${JSON.stringify(json)}\n`);
    else if (this.#held && (this.#held.length > 0 || !failure)) this.#print(this.#held.join("\n"));
    if (failure) this.notice(formatReport(failure.report));
  }

  #endProgress(): void {
    if (this.#showsProgress) process.stderr.write("\x1b[K");
    this.#showsProgress = false;
  }

  #print(text: string): void {
    if (this.#json) return;
    process.stdout.write(`${this.#labelled ? text : labelled(this.#label, text)}\n`);
    this.#labelled = true;
  }
}
