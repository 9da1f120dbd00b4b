import { type Drawing, isKnownRead } from "@pi-clavister/cos-cli-framing";
import type { Configuration } from "@pi-clavister/cos-model";
import type { CommandRequest } from "@pi-clavister/cos-session";
import type { Transaction } from "../../connection/transaction.ts";
import { hasXml } from "../../history/snapshot.ts";
import { fetchPackage } from "../../reading/fetch.ts";
import { LIVE, toConfiguration } from "../../reading/load.ts";
import { toFault } from "../../safety/explain.ts";
import { Fault } from "../../safety/fault.ts";
import type { Answer } from "../../safety/report.ts";
import { namesIn } from "./objects.ts";
import { layoutOf, shapeOf } from "./shape.ts";

const ADDRESS = /\b\d{1,3}(?:\.\d{1,3}){3}\b|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}/gi;
/** A total, so that no number of pages makes the survey wait longer. */
const SURVEY_TIMEOUT_MS = 5000;

export type Reading = Answer & { drawing: Drawing | undefined };

/** One line of the survey. Its answer is shared, so any text of the firewall's in it must have passed `shape`. */
export type Question = [name: string, answer: (examination: Examination) => Promise<string>];

interface Saved {
  configuration?: Configuration;
  /** Why there is none. */
  problem?: string;
  fault?: Fault;
  /** Whether the file came on the shell's own connection, if it came. */
  isBesideShell?: boolean;
}

/** What the checks share: each read is sent once, and `config.bak` is fetched once. */
export class Examination {
  readonly transaction: Transaction;
  readonly #redact: (text: string) => string;
  readonly #ownNames: string[];
  readonly #readings = new Map<string, Promise<Reading>>();
  #names: Set<string>;
  #saved: Promise<Saved> | undefined;

  constructor(transaction: Transaction, redact: (text: string) => string) {
    const { settings, prompt } = transaction;
    this.transaction = transaction;
    this.#redact = redact;
    this.#ownNames = [settings.host, settings.username, prompt?.name].filter((name) => name !== undefined);
    this.#names = new Set(this.#ownNames);
  }

  /** For the administrator: hides secrets, addresses and this firewall's names. Use it before any cut. */
  hide(text: string): string {
    const hidden = this.#redact(text).replace(ADDRESS, "<address>");
    return this.#ownNames.reduce((rest, name) => rest.replaceAll(name, "<name>"), hidden);
  }

  /** For strangers: only the words that are known to identify nobody. */
  shape(text: string): string {
    return shapeOf(this.#redact(text), this.#names);
  }

  layout(output: string): string {
    return layoutOf(this.#redact(output), this.#names);
  }

  send(request: string | CommandRequest): Promise<Reading> {
    const whole = typeof request === "string" ? { command: request } : request;
    if (!isKnownRead(whole.command)) throw new Error(`doctor must only read, and "${whole.command}" is no known read.`);
    const key = `${whole.context ?? ""}\n${whole.command}`;
    const reading =
      this.#readings.get(key) ??
      this.transaction.send(whole).then((answer) => ({ ...answer, drawing: this.transaction.drawing }));
    this.#readings.set(key, reading);
    return reading;
  }

  /** Undefined if the firewall refuses it. */
  async ask(command: string, context?: string): Promise<Reading | undefined> {
    const timeoutMs = Math.min(SURVEY_TIMEOUT_MS, this.transaction.settings.commandTimeoutMs);
    try {
      return await this.send({ command, context, timeoutMs });
    } catch (error) {
      if (error instanceof Fault && ["device-error", "context-failed"].includes(error.code)) return undefined;
      throw error;
    }
  }

  saved(): Promise<Saved> {
    this.#saved ??= this.#fetch().catch((error: unknown) => ({ fault: toFault(error) }));
    return this.#saved;
  }

  async #fetch(): Promise<Saved> {
    const { transaction } = this;
    const hadShell = transaction.prompt !== undefined;
    const snapshot = await fetchPackage(transaction).then((bytes) => ({ package: bytes }), toFault);
    if (snapshot instanceof Fault) return { problem: `config.bak could not be fetched (${snapshot.code})` };
    const isBesideShell = hadShell ? transaction.prompt !== undefined : undefined;
    if (!hasXml(snapshot)) return { problem: "no XML was found in config.bak", isBesideShell };
    const configuration = toConfiguration(LIVE, snapshot, transaction);
    this.#names = new Set([...this.#ownNames, ...namesIn(configuration)]);
    return { configuration, isBesideShell };
  }
}
