import type {
  AgentToolResult,
  AgentToolUpdateCallback,
  EventBus,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { OpenSsh, SshError } from "@pi-clavister/openssh";
import { visible } from "@pi-clavister/pi-kit";
import { StreamMasker } from "@pi-clavister/redaction";
import { Gate } from "./gate.ts";
import { describeTarget, listHosts, showSettings } from "./info.ts";
import { commandJob, type Job, type Run, required, transferJob } from "./jobs.ts";
import { type Outcome, outcomeOfError, toResult } from "./outcome.ts";
import { Policy } from "./policy.ts";
import { DEFAULT_TIMEOUT_SECONDS, type Details, type Request, SUBCOMMANDS } from "./tool.ts";

const PROGRESS_INTERVAL_MS = 100;

interface Invocation {
  ctx: ExtensionContext;
  signal: AbortSignal | undefined;
  onUpdate: AgentToolUpdateCallback<Details> | undefined;
}

/** The connections, passwords and approvals of one Pi session. */
export class Session {
  readonly #ssh = new OpenSsh({ configFile: process.env.PI_SSH_CONFIG });
  readonly #policy = new Policy();
  readonly #events: EventBus;

  constructor(events: EventBus) {
    this.#events = events;
  }

  async execute(request: Request, invocation: Invocation): Promise<AgentToolResult<Details>> {
    return toResult(await this.#dispatch(request, invocation).catch(outcomeOfError));
  }

  async #dispatch(request: Request, invocation: Invocation): Promise<Outcome> {
    const ssh = this.#ssh;
    const { ctx } = invocation;
    if (request.action === "info") return request.host ? showSettings(await ssh.resolve(request.host)) : listHosts(ssh);
    // Not `hasUI`, which is true in RPC mode, where no dialog of ours can be shown.
    if (ctx.mode !== "tui") {
      throw new SshError("local-setup", "Commands and transfers need approval in Pi's terminal UI. Nothing was run.");
    }
    const target = await ssh.resolve(required(request, "host"));
    const job =
      request.action === "file" ? await transferJob(ssh, target, request, ctx.cwd) : commandJob(ssh, target, request);
    return this.#approveAndRun(job, request, invocation);
  }

  async #approveAndRun(job: Job, request: Request, { ctx, signal, onUpdate }: Invocation): Promise<Outcome> {
    const { timeout = DEFAULT_TIMEOUT_SECONDS, fresh } = request;
    const gate = new Gate(job.proposal, this.#policy, ctx, this.#events);
    await gate.approve(signal);

    let nextUpdate: NodeJS.Timeout | undefined;
    let latest: Parameters<Run["progress"]>[0];
    const update = (): void => {
      nextUpdate = undefined;
      onUpdate?.(toResult({ outcome: "running", ...latest() }));
    };
    try {
      return await job.run({
        call: { operator: gate, signal, timeoutMs: timeout * 1000, fresh },
        progress(describe): void {
          latest = describe;
          nextUpdate ??= setTimeout(update, PROGRESS_INTERVAL_MS);
        },
        heading: (text): string => new StreamMasker(this.#ssh.secrets()).push([...gate.notices, text].join("\n"), true),
      });
    } finally {
      clearTimeout(nextUpdate);
    }
  }

  /** `/ssh` */
  async command(args: string, ctx: ExtensionContext): Promise<void> {
    const word = args.trim().toLowerCase() || "status";
    if (word === "ask" || word === "yolo" || word === "afk") {
      this.#policy.mode = word;
      ctx.ui.setStatus("ssh", word === "ask" ? undefined : `ssh: ${word}`);
      ctx.ui.notify(`SSH mode: ${word}. ${SUBCOMMANDS[word]}.`);
    } else if (word === "status") {
      ctx.ui.notify(this.#status());
    } else if (word === "disconnect") {
      await this.disconnect();
      ctx.ui.notify("SSH connections and approval windows are closed, and passwords are forgotten.");
    } else {
      ctx.ui.notify(`Unknown word "${visible(word)}". Use /ssh ${Object.keys(SUBCOMMANDS).join("|")}.`, "error");
    }
  }

  disconnect(): Promise<void> {
    this.#policy.closeWindows();
    return this.#ssh.disconnect();
  }

  #status(): string {
    const list = (heading: string, rows: string[]): string[] =>
      rows.length > 0 ? [`${heading}:`, ...rows.map((row) => `  ${visible(row)}`)] : [`${heading}: none`];
    const windows = this.#policy
      .windows()
      .map(({ target, minutesLeft }) => `${describeTarget(target)}, ${minutesLeft} min left`);
    return [
      `SSH mode: ${this.#policy.mode}`,
      ...list("Connections", this.#ssh.connections().map(describeTarget)),
      ...list("Approval windows", windows),
    ].join("\n");
  }
}
