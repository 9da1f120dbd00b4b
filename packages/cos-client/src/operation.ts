import type { Settings } from "@pi-clavister/config";
import { endedInPlace, RESET_COMMAND, type Reply } from "@pi-clavister/cos-cli-framing";
import { cancelled, FirewallError, toFirewallError } from "./errors.ts";
import { type Circumstances, explainFailure } from "./failures.ts";
import type { Link } from "./link.ts";
import { notesOn } from "./notes.ts";
import { type CommandRequest, type Plan, planCommand } from "./plan.ts";
import type { CommandResult } from "./report.ts";
import type { Shell } from "./shell.ts";

/** A kept connection that does not answer a reset this soon is replaced rather than waited for. */
const STALE_AFTER_MS = 5000;
/** Failures that a new connection can cure, as long as the command was not written. */
const STALE_CONNECTION = ["link-lost", "timeout", "not-at-prompt", "question", "reset-failed", "too-many-bytes"];

/** One turn in a firewall's queue. All that it returns or throws is redacted. */
export class Operation {
  readonly link: Link;
  readonly settings: Settings;
  readonly signal: AbortSignal;

  constructor(link: Link, settings: Settings, signal: AbortSignal) {
    this.link = link;
    this.settings = settings;
    this.signal = signal;
  }

  /** The same turn under another signal, for a step with its own deadline or a clean-up. */
  under(signal: AbortSignal): Operation {
    return new Operation(this.link, this.settings, signal);
  }

  /** The same turn, logging in with other settings from now on. */
  through(settings: Settings): Operation {
    return new Operation(this.link, settings, this.signal);
  }

  logOut(): void {
    this.link.shell?.close();
  }

  /** Connects if need be, goes to the request's context from the root, and runs its command once. */
  async run(request: CommandRequest): Promise<CommandResult> {
    const plan = this.#plan(request);
    return this.#withShell(async (shell, resetTimeoutMs) => {
      if (shell.session.needsReset(plan.command)) await this.#reset(shell, resetTimeoutMs);
      await this.#descend(shell, plan.contextSteps);
      return this.#send(shell, plan);
    });
  }

  /** `run` for a step whose result nobody is shown. Late output stays for the next result that is. */
  async runUnseen(request: CommandRequest): Promise<CommandResult> {
    const result = await this.run(request).catch((error: FirewallError) => {
      this.link.keepLate(error.report.lateOutput);
      throw error.restated({ lateOutput: "" });
    });
    this.link.keepLate(result.lateOutput);
    return { ...result, lateOutput: "" };
  }

  /** The text of a read, or undefined if the firewall refuses it or its context. */
  async read(request: CommandRequest): Promise<string | undefined> {
    try {
      return (await this.runUnseen(request)).output;
    } catch (error) {
      if (error instanceof FirewallError && ["device-error", "context-failed"].includes(error.code)) return undefined;
      throw error;
    }
  }

  /** Connects if need be, proves that the link is alive, and goes to a context for `runInPlace`. */
  async enter(context?: string): Promise<void> {
    const { contextSteps } = this.#plan({ command: RESET_COMMAND, context });
    await this.#withShell(async (shell, resetTimeoutMs) => {
      await this.#reset(shell, resetTimeoutMs);
      await this.#descend(shell, contextSteps);
    });
  }

  /** Runs a command where the last one left off. It never reconnects, because that would lose the context. */
  async runInPlace(command: string, timeoutMs?: number): Promise<CommandResult> {
    return this.#reporting(() => this.#send(this.link.shell, this.#plan({ command, timeoutMs })));
  }

  #plan(request: CommandRequest): Plan {
    try {
      const plan = planCommand(request, this.settings);
      this.link.secrets.noteCommand([...plan.contextSteps, plan.command].join(" "));
      return plan;
    } catch (error) {
      throw toFirewallError(error);
    }
  }

  async #reporting<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      throw toFirewallError(error, this.link.secrets.redact).restated({ lateOutput: this.link.takeLate() });
    }
  }

  #withShell<Result>(work: (shell: Shell, resetTimeoutMs: number) => Promise<Result>): Promise<Result> {
    const { link, settings, signal } = this;
    return this.#reporting(async () => {
      const kept = link.shell;
      try {
        if (kept) return await work(kept, Math.min(settings.commandTimeoutMs, STALE_AFTER_MS));
      } catch (error) {
        const isStale =
          error instanceof FirewallError && error.outcome === "not sent" && STALE_CONNECTION.includes(error.code);
        if (!isStale) throw error;
        link.keepLate(error.report.output);
        kept?.close();
      }
      if (signal.aborted) throw cancelled();
      return work(await link.openShell(settings, signal), settings.commandTimeoutMs);
    });
  }

  async #reset(shell: Shell, timeoutMs: number): Promise<void> {
    const { output, prompt } = await this.#exchange(shell, RESET_COMMAND, timeoutMs, "preparation");
    this.link.keepLate(output);
    if (prompt.context === "/") return;
    shell.close();
    throw new FirewallError("not sent", "reset-failed", `"${RESET_COMMAND}" did not return to the root context.`);
  }

  async #descend(shell: Shell, steps: string[]): Promise<void> {
    const { redact } = this.link.secrets;
    for (const step of steps) {
      const before = shell.session.prompt?.context ?? "/";
      const { output, error, prompt } = await this.#exchange(
        shell,
        step,
        this.settings.commandTimeoutMs,
        "preparation",
      );
      if (error || !endedInPlace(step, before, prompt.context)) {
        const reason = `"${redact(step)}" did not enter that context. Check the type and name with "show", and separate steps with " > ".`;
        throw new FirewallError("not sent", "context-failed", reason, { output: redact(output) });
      }
      this.link.keepLate(output);
    }
  }

  async #send(shell: Shell | undefined, { command, timeoutMs }: Plan): Promise<CommandResult> {
    const { link } = this;
    const { redact } = link.secrets;
    const before = shell?.session.prompt;
    const reply = await this.#exchange(shell, command, timeoutMs, "command");
    const output = redact(reply.output);
    const notes = notesOn(reply, before).map(redact);
    if (reply.error)
      throw new FirewallError("rejected", "device-error", "The firewall answered with an error.", { output, notes });
    return {
      output,
      lateOutput: link.takeLate(),
      notes,
      device: redact(reply.prompt.name),
      context: redact(reply.prompt.context),
      pagesAdvanced: reply.pagesAdvanced,
      pagerMarker: reply.pagerMarker,
      exactEcho: reply.exactEcho,
    };
  }

  async #exchange(
    shell: Shell | undefined,
    line: string,
    timeoutMs: number,
    during: Circumstances["during"],
  ): Promise<Reply> {
    const { link, signal } = this;
    if (signal.aborted) throw cancelled();
    if (shell?.session.state !== "idle") {
      throw new FirewallError("not sent", "link-lost", "The connection ended before the command was written.");
    }
    const ending = await shell.exchange(line, timeoutMs, signal);
    if (ending.type === "reply") return ending;
    const error = await explainFailure(ending, { during, signal, secrets: link.secrets, linkError: shell.linkError });
    throw during === "command"
      ? error
      : error.restated({ reason: `At "${link.secrets.redact(line)}": ${error.reason}` });
  }
}
