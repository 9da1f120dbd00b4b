import { MAX_SCRIPT_LINE_LENGTH } from "../syntax/line.ts";
import { EditableLine } from "./editable-line.ts";
import { EscapeParser } from "./escape-parser.ts";

export interface Line {
  /** As a terminal shows it, without trailing spaces. */
  text: string;
  /** All that was printed on the line, including what was overwritten since. */
  printed: string;
  /** The cursor left upwards, as it does before a repaint. */
  leftUpwards: boolean;
}

/** The last text received, which is where a prompt, a pager or a question would stand. */
export interface Tail {
  /** Empty if there is none, or if it is too long to be any of those. */
  text: string;
  /** Counts lines from the start of the session. */
  lineNumber: number;
  /** Line ends received after it. */
  linesBelow: number;
  /** Columns between it and the cursor, when that is on the same line. */
  padding: number;
  /** Log lines have followed it, and nothing else. */
  interrupted: boolean;
}

/** How many terminal controls of each kind arrived. Counts help to diagnose a failure, and cannot hold a secret. */
export interface ControlCounts {
  csi: number;
  controlStrings: number;
  backspaces: number;
  carriageReturns: number;
}

const TAB_WIDTH = 8;
const MAX_TAIL_LENGTH = 4096;
/** Holds the echo of the longest command, with what wrapping adds. */
const MAX_PRINTED_LENGTH = 2 * MAX_SCRIPT_LINE_LENGTH;

function noControls(): ControlCounts {
  return { csi: 0, controlStrings: 0, backspaces: 0, carriageReturns: 0 };
}

/**
 * Renders terminal text to lines. Edits within a line work as on a terminal. A finished line is never touched again:
 * moving to another row or clearing the screen ends the current line, so neither can destroy output.
 */
export class Screen {
  controls: ControlCounts = noControls();
  readonly #onLine: (line: Line) => string;
  readonly #line = new EditableLine();
  readonly #parser = new EscapeParser({
    print: (text): void => this.#print(text),
    control: (character): void => this.#control(character),
    escape: (final): void => this.#escape(final),
    csi: (parameters, final): void => this.#csi(parameters, final),
    controlString: (): void => void this.controls.controlStrings++,
  });
  #printed = "";
  #savedColumn = 0;
  #lineNumber = 0;
  #lastText = "";
  #lastTextNumber = -1;
  #interrupted = false;
  /** Tracks a dismissed pager marker, to drop the empty line it leaves. `returned`: a carriage return followed. */
  #marker: "none" | "dismissed" | "returned" = "none";

  /** `onLine` gets each finished line, and returns it without any log text. Only what it returns can be the tail. */
  constructor(onLine: (line: Line) => string) {
    this.#onLine = onLine;
  }

  /** The number of the unfinished line. */
  get lineNumber(): number {
    return this.#lineNumber;
  }

  get unfinishedLength(): number {
    return this.#line.length;
  }

  /** Whether the unfinished line has outgrown its row, and so is no prompt, pager or question. */
  get isWrapped(): boolean {
    return this.#line.isWrapped;
  }

  /** Whether so much was printed on the unfinished line that reading it for each packet would take quadratic time. */
  get hasLongLine(): boolean {
    return this.isWrapped || this.#printed.length > 4 * MAX_TAIL_LENGTH;
  }

  get unfinished(): Line {
    return { text: this.#line.text.trimEnd(), printed: this.#printed, leftUpwards: false };
  }

  get tail(): Tail {
    const lineNumber = this.#lineNumber;
    if (this.#line.isWrapped) return { text: "", lineNumber, linesBelow: 0, padding: 0, interrupted: false };
    const text = this.#line.text.trimEnd();
    if (text) return { text, lineNumber, linesBelow: 0, padding: this.#line.column - text.length, interrupted: false };
    return {
      text: this.#lastText.length > MAX_TAIL_LENGTH ? "" : this.#lastText,
      lineNumber: this.#lastTextNumber,
      linesBelow: lineNumber - this.#lastTextNumber,
      padding: 0,
      interrupted: this.#interrupted,
    };
  }

  write(text: string): void {
    this.#parser.write(text);
  }

  resetControls(): void {
    this.controls = noControls();
  }

  /** Removes the pager marker at the tail, so that it leaves no trace however the device erases it. */
  dismissMarker(): void {
    if (this.tail.linesBelow === 0) this.#marker = "dismissed";
    this.discardTail();
  }

  discardTail(): void {
    this.#line.clear();
    this.#printed = "";
    this.#lastText = "";
  }

  /** Ends the unfinished line, if it has any text. */
  flush(leftUpwards = false): void {
    if (this.#line.isWrapped || this.#line.text.trim()) this.#endLine(leftUpwards);
  }

  #print(text: string): void {
    if (this.#marker === "returned") this.#marker = "none";
    this.#line.print(text);
    this.#printed += text;
    if (this.#printed.length > 2 * MAX_PRINTED_LENGTH) this.#printed = this.#printed.slice(-MAX_PRINTED_LENGTH);
  }

  #control(character: string): void {
    const line = this.#line;
    if (character === "\r") {
      this.controls.carriageReturns++;
      if (this.#marker === "dismissed") this.#marker = "returned";
      line.moveTo(0);
    } else if (character === "\n" || character === "\v" || character === "\f") {
      this.#endLine(false);
    } else if (character === "\b") {
      this.controls.backspaces++;
      this.#marker = "none";
      line.moveTo(line.column - 1);
    } else if (character === "\t") {
      line.moveTo(line.column + TAB_WIDTH - (line.column % TAB_WIDTH));
    }
  }

  #escape(final: string): void {
    if (final === "7") this.#savedColumn = this.#line.column;
    else if (final === "8") this.#line.moveTo(this.#savedColumn);
    else if (final === "D" || final === "E") this.#endLine(false);
    else if (final === "M" || final === "c") this.flush(final === "M");
  }

  #csi(parameters: string, final: string): void {
    this.controls.csi++;
    if (final === "m" || /[^\d;]/.test(parameters)) return;
    const [first = 0, second = 0] = parameters.split(";").map(Number);
    const count = first || 1;
    const line = this.#line;
    this.#marker = "none";
    if (final === "C") line.moveTo(line.column + count);
    else if (final === "D") line.moveTo(line.column - count);
    else if (final === "G") line.moveTo(count - 1);
    else if (final === "P") line.splice(count, 0);
    else if (final === "@") line.splice(0, count);
    else if (final === "X") line.splice(count, count);
    else if (final === "K" || (final === "J" && first === 0)) this.#eraseInLine(first);
    else if (final === "s" || final === "u") this.#escape(final === "s" ? "7" : "8");
    else if ("ABEFHJdf".includes(final)) {
      this.flush(final === "A" || final === "F");
      line.moveTo(final === "H" || final === "f" ? second - 1 : 0);
    }
  }

  #eraseInLine(part: number): void {
    if (part === 1 || part === 2) this.#line.eraseToStart();
    if (part === 0 || part === 2) this.#line.splice(Number.POSITIVE_INFINITY, 0);
  }

  #endLine(leftUpwards: boolean): void {
    const line = { text: this.#line.text.trimEnd(), printed: this.#printed, leftUpwards };
    const heldOnlyMarker = this.#marker !== "none" && line.text === "";
    this.#line.clear();
    this.#printed = "";
    this.#marker = "none";
    if (heldOnlyMarker) return;
    const lineNumber = this.#lineNumber++;
    const counted = this.#onLine(line);
    if (line.text) this.#interrupted = counted !== line.text;
    if (counted) {
      this.#lastText = counted;
      this.#lastTextNumber = lineNumber;
    }
  }
}
