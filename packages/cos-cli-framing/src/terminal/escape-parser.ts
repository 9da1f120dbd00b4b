/** What a stream of terminal text asks for. */
export interface TerminalActions {
  print(text: string): void;
  control(character: string): void;
  /** `ESC final`. */
  escape(final: string): void;
  /** `ESC [ parameters final`. */
  csi(parameters: string, final: string): void;
  /** An OSC, DCS or similar string began. Its payload is never kept. */
  controlString(): void;
}

type State = "ground" | "escape" | "intermediate" | "csi" | "string";

const ESCAPE = "\x1b";
const CANCELS = "\x18\x1a";
const STRING_OPENERS = "]PX^_";
const MAX_PARAMETER_LENGTH = 32;
const CONTROL = /[\x00-\x1f\x7f-\x9f]/g;

/**
 * Splits text into printable runs and ECMA-48 controls, wherever the chunks end.
 *
 * Two deviations keep stray bytes from swallowing output: C1 characters open no sequence, and a line feed ends any
 * unfinished one.
 */
export class EscapeParser {
  readonly #actions: TerminalActions;
  #state: State = "ground";
  #parameters = "";

  constructor(actions: TerminalActions) {
    this.#actions = actions;
  }

  write(text: string): void {
    let position = 0;
    while (position < text.length) {
      if (this.#state === "ground" || this.#state === "string") {
        CONTROL.lastIndex = position;
        const end = CONTROL.test(text) ? CONTROL.lastIndex - 1 : text.length;
        if (end > position && this.#state === "ground") this.#actions.print(text.slice(position, end));
        if (end < text.length) this.#control(text.charAt(end));
        position = end + 1;
        continue;
      }
      const character = text.charAt(position);
      if (character > "\x7f") {
        // No sequence holds such a character, so it is read again as text.
        this.#state = "ground";
        continue;
      }
      if (character < " " || character === "\x7f") this.#control(character);
      else if (this.#state === "csi") this.#continueCsi(character);
      else this.#continueEscape(character);
      position++;
    }
  }

  #control(character: string): void {
    if (character === ESCAPE) {
      this.#state = "escape";
    } else if (character >= "\x18" && CANCELS.includes(character)) {
      this.#state = "ground";
    } else if (character === "\n" || (character === "\x07" && this.#state === "string")) {
      this.#state = "ground";
      this.#actions.control(character);
    } else if (this.#state !== "string") {
      this.#actions.control(character);
    }
  }

  #continueEscape(character: string): void {
    const afterIntermediate = this.#state === "intermediate";
    this.#state = character < "0" ? "intermediate" : "ground";
    if (afterIntermediate || character < "0") return;
    if (character === "[") {
      this.#state = "csi";
      this.#parameters = "";
    } else if (STRING_OPENERS.includes(character)) {
      this.#state = "string";
      this.#actions.controlString();
    } else {
      this.#actions.escape(character);
    }
  }

  #continueCsi(character: string): void {
    if (character >= "@") {
      this.#state = "ground";
      this.#actions.csi(this.#parameters, character);
    } else if (this.#parameters.length < MAX_PARAMETER_LENGTH) {
      this.#parameters += character;
    }
  }
}
