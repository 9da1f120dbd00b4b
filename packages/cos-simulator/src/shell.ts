import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import {
  BANNERS,
  ECHOES,
  ERASE_LINE,
  formatLines,
  formatPrompt,
  PAGER_ERASERS,
  PAGER_MARKERS,
  paint,
} from "./appearance.ts";
import type { Cli } from "./cli.ts";
import type { Reply } from "./commands/command.ts";
import { hint, run } from "./commands/run.ts";
import type { Session } from "./options.ts";
import type { Quirks } from "./quirks.ts";
import type { Wire } from "./wire.ts";

const FIXED_PAGE_LINES = 20;
const LATE_OUTPUT_MS = 30;
const CTRL_C = "\x03";
/** An arrow or function key, or one character. */
const KEY = /\x1b[[O][\d;]*[@-~]|./gsu;

/** What a channel needs from the server around it. */
export interface ChannelServices {
  wire: Wire;
  cli: Cli;
  /** Logs the line and gives it to the hook, or else to `session.execute`. */
  submit(line: string, session: Session): void;
  dropConnections(): void;
}

/** The interactive CLI: line editor, pager and prompt. */
export class Shell implements Session {
  readonly #services: ChannelServices;
  readonly #quirks: Quirks;
  readonly #decoder: StringDecoder;
  readonly #pageLines: number;
  #line: string[] = [];
  #promptWidth = 0;
  /** Takes the keys while a pager or a slow command has the terminal. */
  #foreground: ((key: string) => void) | undefined;

  constructor(services: ChannelServices, ptyRows: number) {
    this.#services = services;
    this.#quirks = services.cli.firewall.quirks;
    this.#decoder = new StringDecoder(this.#quirks.encoding);
    this.#pageLines = this.#quirks.pageHeight === "pty" && ptyRows > 1 ? ptyRows - 1 : FIXED_PAGE_LINES;
    for (const part of BANNERS[this.#quirks.banner]) {
      if (typeof part === "number") services.wire.pause(part);
      else this.write(part);
    }
    this.prompt();
  }

  get context(): string {
    return this.#services.cli.context;
  }

  get closed(): boolean {
    return this.#services.wire.closed;
  }

  write(raw: string | Uint8Array): void {
    this.#services.wire.write(raw);
  }

  close(): void {
    this.#services.wire.close();
  }

  prompt(): void {
    const prompt = this.#promptText();
    this.#promptWidth = prompt.endsWith("\n") ? 0 : stripVTControlCharacters(prompt).length;
    this.write(prompt);
  }

  print(lines: string[]): void {
    this.#answer({ lines });
  }

  execute(line: string): void {
    this.#answer(run(this.#services.cli, line));
  }

  receive(bytes: Buffer): void {
    this.#press(this.#decoder.write(bytes).match(KEY) ?? []);
  }

  #press(keys: string[]): void {
    let echo = "";
    for (const key of keys) {
      if (this.closed) return;
      if (this.#foreground) this.#foreground(key);
      else if (this.#isText(key)) {
        echo += ECHOES[this.#quirks.echo](key, this.#promptWidth + this.#line.length);
        this.#line.push(key);
      } else {
        this.write(echo);
        echo = "";
        this.#edit(key);
        if (isEnter(key) && this.#quirks.typeAhead === "dropped") return;
      }
    }
    if (echo) this.write(echo);
  }

  #isText(key: string): boolean {
    if (key !== "?" || this.#quirks.questionMark === "inert") return key >= " " && key !== "\x7f";
    const quotes = this.#line.join("").replace(/\\./g, "").split('"').length - 1;
    return quotes % 2 === 1;
  }

  #edit(key: string): void {
    const line = this.#line.join("");
    if (isEnter(key)) {
      this.#line = [];
      if (this.#quirks.echo === "redrawn") this.write(ERASE_LINE + this.#promptText().replace("\r\n", "") + line);
      this.write("\r\n");
      this.#services.submit(line, this);
    } else if (key === "?" || key === "\t") {
      this.write(`${key.trim()}\r\n${formatLines(this.#quirks, hint(this.#services.cli, line))}`);
      this.prompt();
      this.write(line);
    } else if (key === CTRL_C) {
      this.#line = [];
      this.write("\r\n");
      this.prompt();
    } else if ((key === "\b" || key === "\x7f") && this.#line.pop()) this.write("\b \b");
  }

  #promptText(): string {
    const { cli } = this.#services;
    return formatPrompt(this.#quirks, cli.firewall.name, cli.promptPath);
  }

  #answer(reply: Reply): void {
    if (reply.asynchronous && this.#quirks.asyncOutput !== "before-prompt") this.#printLate(reply.lines);
    else if (reply.help || this.#quirks.pager === "everywhere") this.#printPage(reply, 1);
    else {
      this.write(formatLines(this.#quirks, reply.lines));
      this.#conclude(reply);
    }
  }

  #conclude({ ends, busyUntil }: Reply): void {
    if (ends === "session") this.close();
    else if (ends === "connections") this.#services.wire.finish(this.#services.dropConnections);
    else if (!busyUntil) this.prompt();
    else {
      const typedAhead: string[] = [];
      this.#foreground = (key: string): void => void typedAhead.push(key);
      void busyUntil.then(() => {
        this.#foreground = undefined;
        this.prompt();
        if (this.#quirks.typeAhead === "kept") this.#press(typedAhead);
      });
    }
  }

  #printPage(reply: Reply, page: number): void {
    const pages = Math.ceil(reply.lines.length / this.#pageLines);
    this.write(formatLines(this.#quirks, reply.lines.slice((page - 1) * this.#pageLines, page * this.#pageLines)));
    if (page >= pages) {
      this.#conclude(reply);
      return;
    }
    const marker = PAGER_MARKERS[this.#quirks.pagerMarker](page, pages);
    this.write(paint(this.#quirks, "7", marker));
    this.#foreground = (key: string): void => {
      const advances = this.#quirks.pagerMarker === "press-enter" ? isEnter(key) : key === " ";
      if (!advances && key !== "q" && key !== CTRL_C) return;
      this.#foreground = undefined;
      this.write(PAGER_ERASERS[this.#quirks.pagerErase](marker.length));
      if (advances) this.#printPage(reply, page + 1);
      else this.#conclude(reply);
    };
  }

  /** The prompt first, then the lines in two bursts. */
  #printLate(lines: string[]): void {
    const style = this.#quirks.asyncOutput;
    this.prompt();
    for (const [index, burst] of [lines.slice(0, 1), lines.slice(1)].entries()) {
      this.#services.wire.pause(LATE_OUTPUT_MS);
      if (style === "after-prompt-redrawn") this.write(ERASE_LINE);
      else if (style === "after-prompt" && index === 0) this.write("\r\n");
      this.write(formatLines(this.#quirks, burst));
      if (style === "after-prompt-redrawn") this.prompt();
    }
  }
}

function isEnter(key: string): boolean {
  return key === "\r" || key === "\n";
}
