import { StreamMasker } from "@pi-clavister/redaction";

/** Longer than a word, so perhaps the first line of a private key that is printed without its BEGIN line. */
const TRAILING_BASE64 = /(?<![A-Za-z0-9+/=])[A-Za-z0-9+/=]{24,}$/;
const MAX_LENGTH = 1000;

function countLineEnds(text: string): number {
  return text.match(/[\r\n]/g)?.length ?? 0;
}

function longestStartOfSecret(text: string, secret: string): number {
  let length = Math.min(secret.length - 1, text.length);
  while (length > 0 && !text.endsWith(secret.slice(0, length))) length--;
  return length;
}

/** The line that a stream's masker holds back until it ends. It may be a question, which the user must see. */
export class UnfinishedLine {
  #line = "";
  /** Whole lines are held back only inside what may be a private key. */
  #linesHeld = 0;

  /** `released` is what the masker gave back for `received`. */
  update(received: string, released: string): void {
    const start = Math.max(received.lastIndexOf("\n"), received.lastIndexOf("\r")) + 1;
    this.#line = (start > 0 ? received.slice(start) : this.#line + received).slice(0, MAX_LENGTH);
    this.#linesHeld += countLineEnds(received) - countLineEnds(released);
  }

  /** Leaves out an end that may yet turn into a secret. A long line needs no help, as the masker releases it bit by bit. */
  masked(secrets: string[]): string {
    if (this.#linesHeld > 0 || this.#line.length === MAX_LENGTH) return "";
    const text = new StreamMasker(secrets).push(this.#line, true);
    const unsafe = [
      TRAILING_BASE64.exec(text)?.[0].length ?? 0,
      ...secrets.map((secret) => longestStartOfSecret(text, secret)),
    ];
    return text.slice(0, text.length - Math.max(...unsafe));
  }
}
