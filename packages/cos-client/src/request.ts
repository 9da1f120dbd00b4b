import type { Settings } from "@pi-clavister/config";
import { checkLine, contextCommands } from "@pi-clavister/cos-cli-framing";
import type { CommandRequest } from "@pi-clavister/cos-session";
import { REDACTED, setsPlaceholder } from "@pi-clavister/redaction";
import { Fault } from "./fault.ts";

const MAX_TIMEOUT_MS = 600_000;

/** Refuses what must not reach the firewall, before any connection is made. */
export function checkRequest(request: CommandRequest, settings: Settings): CommandRequest {
  const command = checkLine(request.command);
  const contextSteps = contextCommands(request.context ?? "");
  const { timeoutMs = settings.commandTimeoutMs } = request;
  if (!(timeoutMs >= 1 && timeoutMs <= MAX_TIMEOUT_MS)) {
    throw new Fault("not sent", "bad-command", `The timeout must be between 1 and ${MAX_TIMEOUT_MS} ms.`);
  }
  if (setsPlaceholder(command)) {
    const reason = `The command holds ${REDACTED}, which is not a real value and could overwrite a key. Leave that property out, or give its real value.`;
    throw new Fault("not sent", "placeholder", reason);
  }
  // Encoding keeps only a character's low byte, which could be a line break.
  if (settings.encoding === "latin1" && [command, ...contextSteps].some((line) => /[^\x20-\xff]/.test(line))) {
    const reason = "The command has a character that Latin-1, this firewall's encoding, cannot hold. Leave it out.";
    throw new Fault("not sent", "bad-command", reason);
  }
  return { ...request, command };
}
