import { existsSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext, InputEventResult } from "@earendil-works/pi-coding-agent";
import { isWithinTypos, secretsIn } from "@pi-clavister/redaction";

const COMMAND = "clavister";
const MAX_TYPOS = 2;
const SHORTEST_ABBREVIATION = 4;
const FIRST_WORDS = /^\s*(?<slash>[/\\]*)\s*(?<word>\S+)\s*(?<next>\S*)/;

function resemblesCommand(typed: string): boolean {
  const word = typed.toLowerCase();
  const isAbbreviation = word.length >= SHORTEST_ABBREVIATION && COMMAND.startsWith(word);
  const lacksSpace = word.startsWith(COMMAND) && /^[a-z]+$/.test(word);
  return isAbbreviation || lacksSpace || isWithinTypos(MAX_TYPOS, word, COMMAND);
}

function findReason(pi: ExtensionAPI, text: string): string | undefined {
  const { slash, word = "", next } = FIRST_WORDS.exec(text)?.groups ?? {};
  const holdsSecret = (): boolean => secretsIn(text).length > 0;
  if (!slash) {
    return next === "run" && resemblesCommand(word) && holdsSecret()
      ? "it holds a secret, and reads as a command without its slash"
      : undefined;
  }
  // Pi has run its commands by now, and expands skills and prompt templates next.
  const isExpanded = pi.getCommands().some(({ name, source }) => source !== "extension" && name === word);
  if (isExpanded || /[/\\]/.test(word) || existsSync(`/${word}`)) return undefined;
  if (resemblesCommand(word)) return `it reads as a mistyped /${COMMAND} command, which can hold a secret`;
  return holdsSecret() ? "it holds a secret, and starts with a command that Pi does not know" : undefined;
}

/** Pi sends a command that it does not know to the provider, as chat. The message repeats none of the line. */
export function stopMisspeltCommand(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  text: string,
): InputEventResult | undefined {
  const reason = findReason(pi, text);
  if (!reason) return undefined;
  const message =
    `That line was not run, and not sent to the model: ${reason}. ` +
    `Start it with "/${COMMAND} " to run it, or with another word to send it as chat.`;
  if (ctx.hasUI) ctx.ui.notify(message, "error");
  else process.stderr.write(`${message}\n`);
  return { action: "handled" };
}
