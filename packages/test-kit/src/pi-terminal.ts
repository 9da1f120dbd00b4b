import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { isRunning } from "./observe.ts";
import { type PiHome, type PiOptions, preparePi } from "./pi.ts";
import { waitUntil } from "./wait.ts";

export interface Terminal extends AsyncDisposable {
  /** Pi's process id. */
  pid: number;
  /** The visible text, with colour codes if asked. */
  screen(colours?: boolean): string;
  /** Resolves with the screen once it shows `expected`. */
  waitFor(expected: string | RegExp): Promise<string>;
  type(text: string): void;
  paste(text: string): void;
  /** Keys by their tmux names, such as `Enter`, `Escape`, `Down` or `C-o`. */
  press(...keys: string[]): void;
  /** Types a line and presses Enter. */
  submit(line: string): void;
}

/**
 * Opens the real Pi's terminal UI in a tmux server of its own, and waits until it takes input.
 * `launcher` is a script that starts Pi itself.
 */
export async function openPiTerminal(
  home: PiHome,
  options: PiOptions & { columns?: number; rows?: number; launcher?: string },
): Promise<Terminal> {
  const server = ["-u", "-f", "/dev/null", "-S", join(home.path, `tmux-${randomUUID().slice(0, 8)}`)];
  const tmux = (...args: string[]): string =>
    execFileSync("tmux", [...server, ...args], { cwd: home.path, env: home.env, encoding: "utf8" });
  const size = ["-x", String(options.columns ?? 120), "-y", String(options.rows ?? 50)];
  const session = [
    "new-session",
    "-d",
    "-P",
    "-F",
    "#{pane_pid}",
    ...size,
    process.execPath,
    ...(options.launcher ? [options.launcher] : preparePi(home, options)),
  ];
  const pid = Number(
    tmux(
      "start-server",
      ";",
      "set",
      "-g",
      "remain-on-exit",
      "on",
      ";",
      "set",
      "-g",
      "extended-keys",
      "on",
      ";",
      ...session,
    ),
  );

  const terminal: Terminal = {
    pid,
    screen: (colours = false): string => tmux("capture-pane", colours ? "-peN" : "-p"),
    async waitFor(expected): Promise<string> {
      let screen = "";
      const shown = (): boolean => {
        screen = terminal.screen();
        return typeof expected === "string" ? screen.includes(expected) : expected.test(screen);
      };
      await waitUntil(shown, () => `${expected} on this screen:\n${screen}`);
      return screen;
    },
    type: (text): void => void tmux("send-keys", "-l", "--", text),
    paste: (text): void => void tmux("set-buffer", "--", text, ";", "paste-buffer", "-p"),
    press: (...keys): void => void tmux("send-keys", ...keys),
    submit(line): void {
      terminal.type(line);
      terminal.press("Enter");
    },
    async [Symbol.asyncDispose](): Promise<void> {
      tmux("kill-server");
      await waitUntil(() => !isRunning(pid));
    },
  };
  // Pi lists the extensions once they are bound; Enter does nothing before that.
  await terminal.waitFor("[Extensions]");
  return terminal;
}
