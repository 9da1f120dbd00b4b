import type { OutputListener, StreamName } from "./subprocess.ts";

/**
 * What our shell code reports from the host, inside the command's output:
 * - `sudo`: sudo is about to run.
 * - `password`: sudo asks for its password.
 * - `started`: the watchdog is on duty, and the command is next.
 * - `ended`: the command's shell has exited. It comes on both streams, after all that the shell wrote.
 * - `stopped`: the command is being sent TERM.
 */
export type Marker = "sudo" | "password" | "started" | "ended" | "stopped";

/** Shell code that prints a marker. The code does not contain the marker, so `ps` cannot repeat it. */
export function printMarker(token: string, name: Marker | "$1"): string {
  return `printf "\\036${token}%s." ${name}`;
}

/** Splits output into text and markers, which may come in pieces. */
export class MarkerReader {
  readonly #start: string;
  readonly #onText: OutputListener;
  readonly #onMarker: (marker: Marker) => void;
  readonly #held: Record<StreamName, string> = { stdout: "", stderr: "" };

  constructor(token: string, onText: OutputListener, onMarker: (marker: Marker) => void) {
    this.#start = `\x1e${token}`;
    this.#onText = onText;
    this.#onMarker = onMarker;
  }

  push(chunk: string, stream: StreamName): void {
    const text = this.#held[stream] + chunk;
    const at = text.includes(this.#start) ? text.indexOf(this.#start) : text.lastIndexOf("\x1e");
    const mayBeMarker = at >= 0 && this.#start.startsWith(text.slice(at, at + this.#start.length));
    const textEnd = mayBeMarker ? at : text.length;
    const markerEnd = text.indexOf(".", textEnd);
    this.#held[stream] = markerEnd < 0 ? text.slice(textEnd) : "";
    if (textEnd > 0) this.#onText(text.slice(0, textEnd), stream);
    if (markerEnd < 0) return;
    this.#onMarker(text.slice(textEnd + this.#start.length, markerEnd) as Marker);
    this.push(text.slice(markerEnd + 1), stream);
  }

  /** Releases what only looked like the start of a marker. */
  flush(): void {
    for (const stream of ["stdout", "stderr"] as const) {
      if (this.#held[stream]) this.#onText(this.#held[stream], stream);
    }
  }
}
