import { join } from "node:path";
import { type Environment, formatAddress, type Settings, settingsFolders } from "@pi-clavister/config";
import { isForgedProbe, isKnownRead, MAX_SCRIPT_LINE_LENGTH } from "@pi-clavister/cos-cli-framing";
import type { CommandRequest } from "@pi-clavister/cos-session";
import { maskNotes } from "@pi-clavister/redaction";
import { type Actor, isModel } from "./actor.ts";
import { toFault } from "./explain.ts";
import { Fault } from "./fault.ts";
import { beginEntry, type LogEnding, type LogSubject } from "./log.ts";
import { type Resolved, refuseReferenceIn, resolveReferences } from "./references.ts";
import { checkRequest, checkTypeable } from "./request.ts";
import { noteSecretsIn, type Secrets } from "./secrets.ts";

export interface GateParts {
  /** The firewall's name, for the log. */
  name: string;
  env: Environment;
  secrets: Secrets;
  settings: Settings;
  actor: Actor;
  /** What the caller must be told, whether the work then succeeds or fails. */
  warnings: string[];
}

export type LoggedRequest = CommandRequest & Pick<LogSubject, "housekeeping">;

export function logDirectoryOf(settingsPath: string): string {
  return join(settingsFolders(settingsPath)[0], "clavister-log");
}

export function modelMayOnlyRead({ modelAccess }: Settings, env: Environment): boolean {
  return modelAccess === "read" || Boolean(env.CLAVISTER_READ_ONLY);
}

/** What every command passes on its way to a firewall: the checks, the secret references and the log. */
export class Gate {
  readonly #parts: GateParts;

  constructor(parts: GateParts) {
    this.#parts = parts;
  }

  /** Refuses what must not reach the firewall. From here on, the secrets in the request are known to redaction. */
  admit(
    request: CommandRequest,
    takenKey: (name: string) => string | undefined,
    maxLength: number = MAX_SCRIPT_LINE_LENGTH,
  ): Resolved {
    const { settings, actor, env } = this.#parts;
    const { context = "" } = request;
    noteSecretsIn(`${context} ${request.command}`);
    try {
      const { command } = checkRequest(request, settings, maxLength);
      if (isModel(actor) && modelMayOnlyRead(settings, env) && !isKnownRead(command)) {
        const why = isForgedProbe(command)
          ? "-srcif and -srcip send a real packet with a forged source, which is no read"
          : "only known reads, written in full, are sent";
        const reason = `This firewall is read-only for you: ${why}. Give the user the command instead.`;
        throw new Fault("not sent", "read-only", reason);
      }
      refuseReferenceIn(context);
      const resolved = resolveReferences(command, actor, env, takenKey);
      if (resolved.wire === command) return resolved;
      noteSecretsIn(resolved.wire);
      checkTypeable(resolved.wire, settings, MAX_SCRIPT_LINE_LENGTH);
      return resolved;
    } catch (error) {
      throw toFault(error);
    }
  }

  /** Runs `work`, and puts each request on record with its outcome. */
  async record<Result>(
    requests: LoggedRequest | LoggedRequest[],
    isChange: boolean,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const ends = [requests].flat().map((request) => this.#begin(request, isChange));
    const end = (ending: LogEnding): void => {
      for (const each of ends) each(ending);
    };
    try {
      const result = await work();
      end({ outcome: "ok" });
      return result;
    } catch (error) {
      const fault = toFault(error, !isChange);
      end({ outcome: fault.outcome, code: fault.code });
      throw fault;
    }
  }

  /** For a command that was stopped before it came to be sent. */
  recordRefusal(request: CommandRequest, fault: Fault): Fault {
    this.#begin(request, !isKnownRead(request.command))({ outcome: "not sent", code: fault.code });
    return fault;
  }

  #begin({ command, context = "", housekeeping }: LoggedRequest, change: boolean): (ending: LogEnding) => void {
    const { name, settings, actor, secrets, warnings } = this.#parts;
    const account = `${settings.username}@${formatAddress(settings)}`;
    const shown = {
      context: secrets.redact(context),
      command: maskNotes(secrets.redact(command)).slice(0, MAX_SCRIPT_LINE_LENGTH),
    };
    const subject = { firewall: name, account, actor, ...shown, change, housekeeping };
    return beginEntry(logDirectoryOf(settings.path), subject, (text) => warnings.push(text));
  }
}
