import { join } from "node:path";
import {
  type ConfigError,
  DEFAULT_FIREWALL,
  type Environment,
  firewallPath,
  loadSettings,
  locateState,
  type Settings,
  settingsFolders,
} from "@pi-clavister/config";
import { type CommandRequest, FirewallSession, type SessionTransaction } from "@pi-clavister/cos-session";
import { type Clock, SYSTEM_CLOCK } from "../clock.ts";
import { describeNextCommit } from "../commit/first-edit.ts";
import { type Progress, runCommand, withProgress } from "../commit/guarded-command.ts";
import { ActivationRecords } from "../connection/activation-records.ts";
import { Dialler } from "../connection/dialler.ts";
import { EditNotes } from "../connection/edit-notes.ts";
import { ErrorWording } from "../connection/error-wording.ts";
import { type ConfirmKey, Keys } from "../connection/keys.ts";
import { queuedAs } from "../connection/queued.ts";
import { type FirewallState, Transaction, type TransactionParts } from "../connection/transaction.ts";
import { refuseBadMessage } from "../history/authorship.ts";
import { noteSecretsOfLastBackup } from "../history/backup-secrets.ts";
import { SEEN_NAMES, type TrafficNames } from "../reading/seen-names.ts";
import type { Actor } from "../safety/actor.ts";
import { Exit } from "../safety/exit.ts";
import { toFault } from "../safety/explain.ts";
import { Fault } from "../safety/fault.ts";
import { KeyRun } from "../safety/key-run.ts";
import type { CommandResult } from "../safety/report.ts";
import { Secrets } from "../safety/secrets.ts";

/** The key of the method that hands out unredacted text. The package does not export it. */
export const TRANSACT: unique symbol = Symbol("transact");

export interface FirewallOptions {
  /** Where passwords named in the settings are read. */
  env?: Environment;
  /** What the log calls it. */
  name?: string;
  /** The default firewall's settings file, by which an `haPeer` is found. */
  defaultPath?: string;
  /** Called when `device` or `commitDueAt` may have changed. */
  onChange?: () => void;
  clock?: Clock;
}

/** A settings file that stands for a firewall and cannot be used. Every call fails with its error. */
export interface UnusableFile {
  path: string;
  error: ConfigError;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** Who asked, and reads the result. Each is told once of a rollback. */
  actor?: Actor;
  /** Shared by all the firewalls of one invocation. Without it, a call is a run of its one firewall. */
  keyRun?: KeyRun;
  /** Asked before a typed command gives a key to more than its own firewalls and one far end. Without it, that is refused. */
  confirmKey?: ConfirmKey;
  /** Why the change is made, for the history: one line of at most 500 characters. */
  message?: string;
}

export interface RunOptions extends CallOptions {
  /** Called once a second while the command runs. */
  onProgress?: (progress: Progress) => void;
  /** A change has failed, and the caller may not know what it left, so `activate` and `commit` are refused. */
  afterFailedChange?: boolean;
  /** Adds `rows` to a result that is a table. */
  withRows?: boolean;
}

/** How work inside a transaction reaches its caller before it has ended. */
export interface Outside {
  exit: Exit;
  /** Runs the caller's code. What that starts on this firewall joins the transaction. */
  call<Result>(callback: () => Promise<Result>): Promise<Result>;
}

/** One firewall. It reads its settings and connects on first use, keeps the connection, and runs one thing at a time. */
export class Firewall {
  readonly settingsPath: string;
  readonly #read: () => Settings | Promise<Settings>;
  readonly #state: FirewallState;
  readonly #exit: Exit;
  readonly #session: FirewallSession;
  readonly #onChange: () => void;
  readonly #defaultPath: string;
  #settings: Settings | undefined;
  #peer: Firewall | undefined;

  /** `source` is the path of a settings file, or the settings themselves. */
  constructor(
    source: string | Settings | UnusableFile,
    {
      env = process.env,
      name = DEFAULT_FIREWALL,
      defaultPath,
      clock = SYSTEM_CLOCK,
      onChange = (): void => {},
    }: FirewallOptions = {},
  ) {
    this.settingsPath = typeof source === "string" ? source : source.path;
    this.#read = (): Settings | Promise<Settings> => {
      if (typeof source === "string") return loadSettings(source);
      return "error" in source ? Promise.reject(source.error) : source;
    };
    this.#onChange = onChange;
    this.#defaultPath = defaultPath ?? join(settingsFolders(this.settingsPath)[0], "clavister.json");
    const secrets = new Secrets();
    const activations = new ActivationRecords(locateState(env), onChange, clock);
    const dialler = new Dialler(env, secrets, activations);
    const editNotes = new EditNotes(locateState(env));
    this.#state = {
      secrets,
      dialler,
      activations,
      editNotes,
      describeNextCommit,
      wording: new ErrorWording(),
      env,
      name,
      clock,
    };
    this.#exit = new Exit(secrets);
    this.#session = new FirewallSession(async () => dialler.routeFor(await this.#loadSettings()));
    this.#session.events.on("connected", onChange).on("disconnected", onChange);
  }

  /** The name in the prompt, while connected. */
  get device(): string | undefined {
    return this.#exit.value(this.#session.prompt?.name);
  }

  /** When the last activation is rolled back, in milliseconds since the epoch, unless it was settled since. */
  get commitDueAt(): number | undefined {
    return this.#settings && this.#state.activations.find(this.#settings)?.rollbackAt;
  }

  /** The names in the configuration that Pi last read from it. */
  get trafficNames(): TrafficNames | undefined {
    return SEEN_NAMES.get(this.#settings?.path ?? "");
  }

  /** Redacts by property name, and by the secrets that this firewall has used so far. */
  redact(text: string): string {
    return this.#exit.value(text);
  }

  /** Opens no connection and reads no secret. */
  settings(): Promise<Settings> {
    return this.#loadSettings().catch((error: unknown) => Promise.reject(this.#exit.failure(toFault(error))));
  }

  /** Runs one command, at the root or in the request's context. Throws `FirewallError`. */
  async run(request: CommandRequest, options: RunOptions = {}): Promise<CommandResult> {
    const { onProgress, afterFailedChange } = options;
    let shown: CommandResult | undefined;
    await this[TRANSACT](options, async (transaction, { exit }) => {
      const report = onProgress && ((progress: Progress): void => onProgress(exit.value(progress)));
      const result = await withProgress(transaction, report, (onStage) =>
        runCommand(transaction, request, { onStage, afterFailedChange }),
      );
      shown = exit.command(result, options.withRows);
    });
    return shown as CommandResult;
  }

  /** Logs in, unless already connected, and waits for the prompt. It sends no command. */
  connect(signal?: AbortSignal): Promise<void> {
    return this[TRANSACT]({ signal }, (transaction) => transaction.connectOnRequest());
  }

  /** Runs the commands and workflows that `work` starts on this firewall, with no other caller's between them. */
  exclusively<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return this.#session
      .transact((cli) => this.#session.lend(cli, () => Promise.allSettled([work()])), signal)
      .then(
        ([settled]) => (settled.status === "fulfilled" ? settled.value : Promise.reject(settled.reason)),
        (error: unknown) => Promise.reject(this.#exit.failure(toFault(error))),
      );
  }

  /** Closes the connection once the work before it has ended. */
  release(): Promise<void> {
    return this.#session.release();
  }

  /** Closes the connection and cancels all running and queued work. A later call connects again. */
  disconnect(): Promise<void> {
    return this.#session.disconnect();
  }

  /** Disconnects for good: later calls are cancelled. */
  close(): Promise<void> {
    return this.#session.close();
  }

  /** Disconnects, and reads the settings again on the next use. */
  reload(): Promise<void> {
    this.#settings = undefined;
    this.#peer = undefined;
    this.#state.wording = new ErrorWording();
    this.#state.dialler.refusal.forget();
    return this.disconnect();
  }

  /** Gives `work` a turn, and redacts what it returns or throws. */
  async [TRANSACT]<Result>(
    { signal, actor = "library", keyRun, confirmKey, message }: CallOptions,
    work: (transaction: Transaction, outside: Outside) => Promise<Result>,
  ): Promise<Result> {
    const exit = this.#exit;
    const warnings: string[] = [];
    let lateOutput = "";
    try {
      refuseBadMessage(message);
      const turn = async (cli: SessionTransaction): Promise<Result> => {
        const settings = await this.#loadSettings();
        await noteSecretsOfLastBackup(settings);
        const { name, env } = this.#state;
        const peer = this.#peerOf(settings, actor, () => keys);
        const run = keyRun ?? new KeyRun([{ name, settings }]);
        const keys: Keys = new Keys({
          name,
          settings,
          env,
          actor,
          run,
          confirmKey,
          signal: cli.signal,
          peerSettings: peer?.settings,
        });
        const peerPath = settings.haPeer && firewallPath(this.#defaultPath, settings.haPeer);
        const transaction = new Transaction({
          ...this.#state,
          cli,
          settings,
          actor,
          warnings,
          peer,
          peerPath,
          defaultPath: this.#defaultPath,
          keys,
          message,
        });
        try {
          return exit.result(await work(transaction, { exit, call: (callback) => this.#session.lend(cli, callback) }));
        } catch (error) {
          const fault = toFault(error);
          lateOutput = transaction.takeLateOutput();
          throw fault;
        } finally {
          await keys.end();
        }
      };
      return await this.#session.transact(turn, signal, queuedAs()?.since);
    } catch (error) {
      throw exit.failure(toFault(error).restated({ notes: warnings }), lateOutput);
    } finally {
      this.#onChange();
    }
  }

  /** The peer has a connection of its own, so that two nodes that are changed at once cannot wait for each other. */
  #peerOf({ haPeer }: Settings, actor: Actor, keys: () => Keys): TransactionParts["peer"] {
    if (!haPeer) return undefined;
    const { env, clock } = this.#state;
    const path = firewallPath(this.#defaultPath, haPeer);
    if (this.#peer?.settingsPath !== path) this.#peer = new Firewall(path, { env, clock, name: haPeer });
    const peer = this.#peer;
    const settings = async (): Promise<Settings> => {
      const found = await peer.#loadSettings();
      const isMutual = found.haPeer && firewallPath(this.#defaultPath, found.haPeer) === this.settingsPath;
      if (isMutual && path !== this.settingsPath) return found;
      const reason = `The two nodes of a pair must name each other, and ${path} does not name this one. Set its haPeer to "${this.#state.name}", or remove haPeer from ${this.settingsPath}.`;
      throw new Fault("not sent", "bad-config", reason);
    };
    return {
      settings,
      transact: (signal, work) =>
        peer.#session.transact(async (cli) => {
          const parts = { ...peer.#state, cli, settings: await settings(), actor, warnings: [], keys: keys() };
          return work(new Transaction(parts)).finally(() => cli.logOut());
        }, signal),
    };
  }

  async #loadSettings(): Promise<Settings> {
    this.#settings ??= await this.#read();
    return this.#settings;
  }
}
