import { closeSync, constants, openSync, readdirSync, readFileSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";

/**
 * What ssh runs when it has a question. It leaves the question in a file and waits for the answer on a FIFO, so
 * the answer is never on disk, in an argument list or in an environment. It is a shell script because
 * `process.execPath` is not Node in a compiled Pi.
 */
const HELPER = `#!/bin/sh
name="\${0%/*}/$$"
mkfifo -m 600 "$name.answer" && exec 3<>"$name.answer" || exit 1
printf '%s\\0' "$PPID" "$(ps -ww -o args= -p "$PPID" 2>/dev/null)" "$SSH_ASKPASS_PROMPT" "$1" >"$name.draft"
mv "$name.draft" "$name.question"
exec head -n 1 <&3
`;

export interface AskpassRequest {
  /** The ssh that asks. A jump host has an ssh of its own, and the prompt's text is no proof of either. */
  askerPid: number;
  /** Empty where there is no `ps`. */
  askerCommandLine: string;
  /** "confirm" for a yes or no, "none" for a message, otherwise empty. */
  hint: string;
  prompt: string;
  reply(answer: string): void;
}

/** Writes the helper into a private directory and returns the variables that make ssh use it. */
export function installAskpass(directory: string): Record<string, string> {
  const path = join(directory, "askpass");
  writeFileSync(path, HELPER, { mode: 0o700 });
  return { SSH_ASKPASS: path, SSH_ASKPASS_REQUIRE: "force" };
}

function writeAnswer(fifo: string, answer: string): void {
  try {
    // Without O_NONBLOCK this would wait for ever if the helper has gone.
    const descriptor = openSync(fifo, constants.O_WRONLY | constants.O_NONBLOCK);
    try {
      writeSync(descriptor, `${answer}\n`);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    // The helper only goes when its ssh has gone, which the login reports with ssh's own reason.
  }
}

export function takeRequest(directory: string): AskpassRequest | undefined {
  const name = readdirSync(directory).find((entry) => entry.endsWith(".question"));
  if (!name) return undefined;
  const path = join(directory, name);
  const [pid, askerCommandLine = "", hint = "", prompt = ""] = readFileSync(path, "utf8").split("\0");
  rmSync(path);
  const reply = (answer: string): void => writeAnswer(path.replace(/question$/, "answer"), answer);
  return { askerPid: Number(pid), askerCommandLine, hint, prompt: prompt.trim(), reply };
}
