import type { Settings } from "@pi-clavister/config";
import { checkLine, contextCommands } from "@pi-clavister/cos-cli-framing";
import { scanWords } from "@pi-clavister/cos-cli-framing/syntax";
import type { CommandRequest } from "@pi-clavister/cos-session";
import { REDACTED, secretsIn, setsPlaceholder } from "@pi-clavister/redaction";
import { Fault } from "./fault.ts";

const MAX_TIMEOUT_MS = 600_000;

/** What a shell or a template would have replaced: `$PSK`, `${PSK}`, `$env:PSK`, `$(…)`, `$1`, `%PSK%` or `{{ psk }}`. */
const VARIABLE = /^'?(?:\$(?:(?:env:)?\w+'?$|[{(])|%\w+%'?$|\{\{(?!(?:random|secret|env):))/i;

/** The name of a secret property whose unquoted value looks like a variable. */
function findUnexpandedSecret(command: string): string | undefined {
  if (!/=\S?[$%{]/.test(command)) return undefined;
  return scanWords(command).find(
    ({ text, value }) => value && VARIABLE.test(command.slice(value.start, value.end)) && secretsIn(text).length > 0,
  )?.name;
}

/** Returns the text as one line that this firewall can be sent. */
export function checkTypeable(text: string, { encoding }: Pick<Settings, "encoding">, maxLength: number): string {
  const line = checkLine(text, "The command", maxLength);
  // Encoding keeps only a character's low byte, which could be a line break.
  if (encoding !== "latin1" || !/[^\x20-\xff]/.test(line)) return line;
  const reason = "The command has a character that Latin-1, this firewall's encoding, cannot hold. Leave it out.";
  throw new Fault("not sent", "bad-command", reason);
}

/** Refuses what must not reach the firewall, before any connection is made. */
export function checkRequest(
  request: CommandRequest,
  settings: Pick<Settings, "encoding" | "commandTimeoutMs">,
  maxLength: number,
): CommandRequest {
  const command = checkTypeable(request.command, settings, maxLength);
  for (const step of contextCommands(request.context ?? "")) checkTypeable(step, settings, maxLength);
  const { timeoutMs = settings.commandTimeoutMs } = request;
  if (!(timeoutMs >= 1 && timeoutMs <= MAX_TIMEOUT_MS)) {
    throw new Fault("not sent", "bad-command", `The timeout must be between 1 and ${MAX_TIMEOUT_MS} ms.`);
  }
  if (setsPlaceholder(command)) {
    const reason = `The command holds ${REDACTED}, which is not a real value and could overwrite a key. Leave that property out, or give its real value.`;
    throw new Fault("not sent", "placeholder", reason);
  }
  const unexpanded = findUnexpandedSecret(command);
  if (unexpanded) {
    const reason = `The value of ${unexpanded} looks like a variable, and would itself become the secret. Give the real value, or put it in double quotes if it is meant literally.`;
    throw new Fault("not sent", "placeholder", reason);
  }
  return { ...request, command };
}
