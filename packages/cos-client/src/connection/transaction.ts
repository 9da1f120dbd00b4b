import { join } from "node:path";
import { type Environment, locateState, type Settings } from "@pi-clavister/config";
import { type Drawing, isKnownRead, type Prompt } from "@pi-clavister/cos-cli-framing";
import type { CommandRequest, LoginFacts, SessionReply, SessionTransaction } from "@pi-clavister/cos-session";
import type { Clock } from "../clock.ts";
import type { Actor } from "../safety/actor.ts";
import type { ErrorCode } from "../safety/errors.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { Gate, type GateParts, type LoggedRequest } from "../safety/gate.ts";
import { findReferences, type Resolved } from "../safety/references.ts";
import type { Answer, CommandResult } from "../safety/report.ts";
import type { ActivationRecords } from "./activation-records.ts";
import type { Dialler } from "./dialler.ts";
import type { CommitDescription, EditNotes } from "./edit-notes.ts";
import { type ErrorWording, WRONG_READ } from "./error-wording.ts";
import type { Keys } from "./keys.ts";
import { Leftovers } from "./leftovers.ts";
import { notesOn } from "./notes.ts";

const NO_ANSWER: ErrorCode[] = ["name-lookup", "refused", "unreachable", "connect-timeout", "not-ssh", "link-lost"];

/** What a firewall keeps from one transaction to the next. */
export interface FirewallState extends Pick<GateParts, "name" | "env" | "secrets"> {
  clock: Clock;
  dialler: Dialler;
  activations: ActivationRecords;
  editNotes: EditNotes;
  wording: ErrorWording;
  describeNextCommit(transaction: Transaction, description: CommitDescription): Promise<void>;
}

export interface TransactionParts extends FirewallState, GateParts {
  cli: SessionTransaction;
  keys: Keys;
  message?: string;
  /** The settings file of the HA peer, even if the turn leaves that node out. */
  peerPath?: string;
  /** The default firewall's settings file, beside which those of all others lie. */
  defaultPath?: string;
  /** The other node of an HA pair. */
  peer?: {
    settings(): Promise<Settings>;
    /** Gives `work` a turn on a new login. */
    transact<Result>(signal: AbortSignal, work: (peer: Transaction) => Promise<Result>): Promise<Result>;
  };
}

function rethrow(error: unknown): never {
  throw toFault(error);
}

/** All that a workflow may do with its turn on a firewall. Its answers are not redacted, and it throws only `Fault`. */
export class Transaction {
  readonly settings: Settings;
  readonly actor: Actor;
  readonly activations: ActivationRecords;
  readonly keys: Keys;
  readonly warnings: string[];
  readonly #parts: TransactionParts;
  readonly #gate: Gate;

  constructor(parts: TransactionParts) {
    this.#parts = parts;
    this.#gate = new Gate(parts);
    this.settings = parts.settings;
    this.actor = parts.actor;
    this.activations = parts.activations;
    this.keys = parts.keys;
    this.warnings = parts.warnings;
  }

  get name(): string {
    return this.#parts.name;
  }

  get clock(): Clock {
    return this.#parts.clock;
  }

  get env(): Environment {
    return this.#parts.env;
  }

  get editNotes(): EditNotes {
    return this.#parts.editNotes;
  }

  /** Why the caller makes its change. It is not redacted. */
  get message(): string | undefined {
    return this.#parts.message || undefined;
  }

  get defaultPath(): string | undefined {
    return this.#parts.defaultPath;
  }

  get peerPath(): string | undefined {
    return this.#parts.peerPath;
  }

  get leftovers(): Leftovers {
    return new Leftovers(join(locateState(this.#parts.env), "leftovers"), this.settings);
  }

  get signal(): AbortSignal {
    return this.#parts.cli.signal;
  }

  /** While connected. */
  get prompt(): Prompt | undefined {
    return this.#parts.cli.prompt;
  }

  get drawing(): Drawing | undefined {
    return this.#parts.cli.drawing;
  }

  get outputSoFar(): string {
    return this.#parts.cli.outputSoFar;
  }

  get lastLogin(): LoginFacts {
    return this.#parts.cli.lastLogin;
  }

  /** A text as it will look once it has left this package. */
  redact(text: string): string {
    return this.#parts.secrets.redact(text);
  }

  /** The same turn under another signal, for a step with its own deadline or a clean-up. */
  under(signal: AbortSignal): Transaction {
    return new Transaction({ ...this.#parts, cli: this.#parts.cli.under(signal) });
  }

  /** The same turn, as if this firewall had no HA peer. */
  alone(): Transaction {
    return new Transaction({ ...this.#parts, peer: undefined });
  }

  /** The same turn, making its new logins with other settings. Their secret is read now, so that it cannot fail later. */
  async through(settings: Settings): Promise<Transaction> {
    const { cli, dialler } = this.#parts;
    await dialler.credentialsFor(settings, this.signal).catch(rethrow);
    return new Transaction({ ...this.#parts, settings, cli: cli.through(dialler.routeFor(settings)) });
  }

  /** Logs in because a person asked for it, so a password that was just refused is tried again. */
  connectOnRequest(): Promise<void> {
    this.#parts.dialler.refusal.forget();
    return this.#parts.cli.connect().catch(rethrow);
  }

  logOut(): void {
    this.#parts.cli.logOut();
  }

  /** Refuses, and puts on record, what must not reach the firewall. It makes and claims no key. */
  check(request: CommandRequest, maxLength?: number): Resolved {
    try {
      return this.#gate.admit(request, (name) => this.keys.keyOf(name), maxLength);
    } catch (error) {
      throw this.recordRefusal(request, toFault(error));
    }
  }

  /** Takes the keys of a checked command, or refuses it and puts that on record. */
  async takeKeys(request: CommandRequest): Promise<void> {
    await this.keys.takeFor(request.command).catch((error: unknown) => {
      throw this.recordRefusal(request, toFault(error));
    });
  }

  recordRefusal(request: CommandRequest, fault: Fault): Fault {
    return this.#gate.recordRefusal(request, fault);
  }

  /** Connects if need be, goes to the request's context from the root, and runs its command once. */
  send(request: LoggedRequest): Promise<Answer> {
    return this.#send(request, (command) => this.#parts.cli.send({ ...request, command }));
  }

  /** The text of a read, or undefined if the firewall refuses it or its context. */
  async read(request: CommandRequest): Promise<string | undefined> {
    try {
      return (await this.send(request)).output;
    } catch (error) {
      if (error instanceof Fault && ["device-error", "context-failed"].includes(error.code)) return undefined;
      throw error;
    }
  }

  /** Connects if need be, proves that the link is alive, and goes to a context for `sendInPlace`. */
  async enter(context?: string): Promise<void> {
    this.check({ command: "show", context });
    await this.#parts.cli.enter(context).catch(rethrow);
  }

  /** Runs a command where the last one left off. It never reconnects, because that would lose the context. */
  sendInPlace(command: string, timeoutMs?: number, onHeard?: () => void): Promise<Answer> {
    const send = (wire: string): Promise<SessionReply> => this.#parts.cli.sendInPlace(wire, timeoutMs, onHeard);
    return this.#send({ command, timeoutMs }, send, this.prompt?.context);
  }

  download(path: string, limits: { maxBytes: number; timeoutMs: number }): Promise<Buffer> {
    const download = (): Promise<Buffer> => this.#parts.cli.download(path, limits);
    return this.#gate.record({ command: `(download) ${path}` }, false, download);
  }

  upload(path: string, bytes: Buffer, timeoutMs: number): Promise<void> {
    return this.#gate.record({ command: `(upload) ${path}` }, true, () =>
      this.#parts.cli.upload(path, bytes, timeoutMs),
    );
  }

  /** Puts the lines of an uploaded script on record, with the outcome of `work`, which runs it. */
  recordingLines<Result>(lines: string[], work: () => Promise<Result>): Promise<Result> {
    return this.#gate.record(
      lines.map((command) => ({ command })),
      true,
      work,
    );
  }

  /** Runs `work` on the other node of an HA pair. It does nothing for a firewall on its own. */
  async onPeer<Result>(work: (peer: Transaction) => Promise<Result>): Promise<Result | undefined> {
    return this.#parts.peer?.transact(this.signal, work).catch((error: unknown) => {
      const fault = toFault(error);
      const peerDown = NO_ANSWER.includes(fault.code) || undefined;
      throw fault.restated({
        reason: `On the HA peer ${this.settings.haPeer}: ${fault.reason}`,
        details: { peerDown },
      });
    });
  }

  /** Its own settings, and its HA peer's if those can be read. */
  async nodes(): Promise<Settings[]> {
    const peer = await this.#parts.peer?.settings().catch(() => undefined);
    return peer ? [this.settings, peer] : [this.settings];
  }

  /** Says what the next typed commit is. It comes after `noteFirstEdit` and the staging, and never fails. */
  describeNextCommit(description: CommitDescription): Promise<void> {
    return this.#parts.describeNextCommit(this, description);
  }

  /** What the firewall has printed outside the replies. It is taken once, for the result that the caller gets. */
  takeLateOutput(): string {
    return this.#parts.secrets.maskLateRows(this.#parts.cli.takeOtherOutput());
  }

  /** Completes the answer that the caller gets, with the late output and the warnings so far. */
  toResult(answer: Answer): CommandResult {
    return { ...answer, lateOutput: this.takeLateOutput(), notes: [...answer.notes, ...this.warnings.splice(0)] };
  }

  /** Finds out, once, how this firewall words an error. It moves to the root. */
  async learnErrorWording(): Promise<void> {
    const { wording } = this.#parts;
    if (wording.isLearnt) return;
    const answer = await this.read({ command: WRONG_READ }).catch((error: Fault) => {
      throw error.restated({ outcome: "not sent", reason: `At "${WRONG_READ}": ${error.reason}` });
    });
    wording.learn(answer);
  }

  /** For a command outside a script: learns the wording only if the answer gives cause, and then judges it again. */
  async rejectIfRefused(command: string, answer: Answer): Promise<Answer> {
    const { wording } = this.#parts;
    if (wording.isLearnt || !wording.isInDoubt(command, answer.output)) return answer;
    await this.learnErrorWording().catch(toFault);
    if (!wording.isError(command, answer.output)) return answer;
    this.keys.countWrite(command, -1);
    const keyNotes = this.keys.notesOn(command);
    throw refusal({ ...answer, notes: answer.notes.filter((note) => !keyNotes.includes(note)) });
  }

  async #send(
    request: LoggedRequest,
    write: (wire: string) => Promise<SessionReply>,
    context = request.context,
  ): Promise<Answer> {
    const { command } = request;
    const { wording, secrets } = this.#parts;
    let { wire } = this.check(request);
    if (findReferences(command).length > 0) {
      await this.takeKeys(request);
      ({ wire } = this.check(request));
    }
    this.keys.countWrite(command, 1);
    const isChange = !isKnownRead(command) && !/^cc\b/i.test(command);
    const answer = this.#gate.record({ ...request, context }, isChange, async (): Promise<Answer> => {
      const reply = await write(wire);
      const { output, error, prompt, typedAt, pagesAdvanced, pagerMarker, exactEcho } = reply;
      secrets.noteOutput(output);
      const notes = notesOn(reply, typedAt);
      if (error || wording.isError(command, output)) throw refusal({ output, notes });
      const place = { device: prompt.name, context: prompt.context, typedIn: typedAt.context };
      return {
        kind: "reply",
        output,
        notes: [...notes, ...this.keys.notesOn(command)],
        ...place,
        pagesAdvanced,
        pagerMarker,
        exactEcho,
      };
    });
    return answer.catch((error: unknown) => {
      if (toFault(error).outcome !== "outcome unknown") this.keys.countWrite(command, -1);
      throw error;
    });
  }
}

function refusal({ output, notes }: Pick<Answer, "output" | "notes">): Fault {
  return new Fault("rejected", "device-error", "The firewall answered with an error.", { output, notes });
}
