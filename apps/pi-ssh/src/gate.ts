import type { EventBus, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Operator, SecretQuestion, Target } from "@pi-clavister/openssh";
import { promptSecret, visible } from "@pi-clavister/pi-kit";
import { type Approval, askApproval, DIALOG_TIMEOUT_MS } from "./approval-dialog.ts";
import { describeTarget } from "./info.ts";
import { Denied } from "./outcome.ts";
import { type Policy, WINDOW_MINUTES } from "./policy.ts";

const SECRET_NAMES = {
  password: "Login password",
  passphrase: "Key passphrase",
  sudo: "sudo password",
  other: "Answer",
};
const MAX_ANNOUNCED_LENGTH = 200;

export interface Proposal extends Approval {
  target: Target;
  /** For the announcement of an automatic approval. */
  subject: string;
  alwaysAsks: boolean;
}

/** Everything that one call asks of the user or tells them. */
export class Gate implements Operator {
  /** What the model should hear too, such as a new host key. */
  readonly notices: string[] = [];
  readonly #proposal: Proposal;
  readonly #policy: Policy;
  readonly #ctx: ExtensionContext;
  readonly #events: EventBus;
  #approvedByYolo = false;

  constructor(proposal: Proposal, policy: Policy, ctx: ExtensionContext, events: EventBus) {
    this.#proposal = proposal;
    this.#policy = policy;
    this.#ctx = ctx;
    this.#events = events;
  }

  /** Throws `Denied` unless the call may go ahead. */
  async approve(signal: AbortSignal | undefined): Promise<void> {
    const { target, subject, alwaysAsks } = this.#proposal;
    const verdict = this.#policy.judge(target, alwaysAsks);
    if (verdict === "deny" || verdict === "ask") return this.#askUser(signal);
    this.#approvedByYolo = verdict === "yolo";
    const ground = verdict === "yolo" ? "yolo mode" : `${WINDOW_MINUTES}-minute window`;
    const brief = subject.length > MAX_ANNOUNCED_LENGTH ? `${subject.slice(0, MAX_ANNOUNCED_LENGTH)}…` : subject;
    this.#announce(`Auto-approved (${ground}) on ${describeTarget(target)}: ${brief}`);
  }

  async askSecret(
    { kind, forJumpHost, prompt, retry, wasEmpty }: SecretQuestion,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    // Only the host can tell that a password is missing, and then yolo mode no longer covers the call.
    if (this.#approvedByYolo) await this.#askUser(signal);
    const owner = `${forJumpHost ? "a jump host on the way to " : ""}${describeTarget(this.#proposal.target)}`;
    const problem = wasEmpty ? "Nothing was typed. Escape cancels." : retry && "That was not accepted. Try again.";
    const lines = [problem, `${SECRET_NAMES[kind]} for ${owner}`, prompt];
    const title = lines.filter(Boolean).join("\n");
    return this.#whileBlocked("password", () =>
      promptSecret(this.#ctx, title, { signal, timeoutMs: DIALOG_TIMEOUT_MS }),
    );
  }

  async confirm(question: string, signal: AbortSignal): Promise<boolean> {
    const approval: Approval = { title: "ssh has a question", fields: [this.#hostField(), ["Question", question]] };
    return (await this.#whileBlocked("question", () => askApproval(this.#ctx, approval, signal))) === "Allow";
  }

  notice(text: string): void {
    this.notices.push(visible(text));
    this.#announce(text);
  }

  /** As a warning, because Pi overwrites one plain notification with the next. */
  #announce(text: string): void {
    this.#ctx.ui.notify(visible(text), "warning");
  }

  #hostField(): Approval["fields"][number] {
    const { target } = this.#proposal;
    const isAlias = target.name !== target.settings.hostname?.[0];
    return ["Host", `${isAlias ? `${target.name} → ` : ""}${describeTarget(target)}`];
  }

  async #askUser(signal: AbortSignal | undefined): Promise<void> {
    const { title, fields, target } = this.#proposal;
    const sideEffect = `Allow also covers unprivileged commands here for ${WINDOW_MINUTES} min.`;
    const approval = { title, fields: [this.#hostField(), ...fields], sideEffect };
    const choice = await this.#whileBlocked("approval", () => askApproval(this.#ctx, approval, signal));
    if (choice === "Deny") throw new Denied("Denied by the user.");
    if (signal?.aborted) throw new Denied("Cancelled before approval.");
    if (!choice) throw new Denied(`Denied: nobody answered within ${DIALOG_TIMEOUT_MS / 1000} s.`);
    this.#approvedByYolo = false;
    this.#policy.openWindow(target);
  }

  /** Every dialog passes through here. The events let herdr ping a user who is in another pane. */
  async #whileBlocked<Answer>(waitingFor: string, dialog: () => Promise<Answer>): Promise<Answer> {
    if (this.#policy.mode === "afk") throw new Denied("Denied: the user is away (/ssh afk).");
    const label = visible(`SSH ${waitingFor}: ${this.#proposal.target.address}`);
    this.#events.emit("herdr:blocked", { active: true, label });
    try {
      return await dialog();
    } finally {
      this.#events.emit("herdr:blocked", { active: false, label });
    }
  }
}
