import { type Actor, isModel } from "../safety/actor.ts";
import { toFault } from "../safety/explain.ts";
import { cancelled, Fault } from "../safety/fault.ts";
import type { KeyRun } from "../safety/key-run.ts";
import { findReferences, type Reference } from "../safety/references.ts";
import type { KeyClaims } from "./key-claims.ts";
import type { KeyOffer, KeyParts } from "./key-offer.ts";

export type { ConfirmKey, KeyOffer } from "./key-offer.ts";

/** Each lost race means that another run got on, so a few tries are enough. */
const MAX_TRIES = 3;

interface Taken {
  offer: KeyOffer;
  /** For a key that a typed command took: how many commands may have written it. */
  writes?: number;
}

function changedMeanwhile(name: string): Fault {
  const reason = `Another run has made, replaced or used the key ${name} in the meantime. Run this again.`;
  return new Fault("not sent", "key-in-use", reason);
}

function inUse({ name, holders }: KeyOffer, actor: Actor): Fault {
  const fix = isModel(actor) ? "Use another name." : "Use another name, or say yes to it on a terminal.";
  const reason = `The key ${name} was written to ${holders.join(", ")}, and is only for the firewalls of its first run and one far end. ${fix}`;
  return new Fault("not sent", "key-in-use", reason);
}

function noteOn({ name, use, holders, isHere }: KeyOffer, firewall: string, command: string, actor: Actor): string {
  const reference = `{{random:${name}}}`;
  if (use === "new") return `${reference} is a new key. It is kept, for the far end too.`;
  if (use === "rotated") return `${reference} was rotated: it is a new key. Its far end needs it too.`;
  const others = holders.filter((holder) => holder !== firewall);
  const shared = others.length > 0 ? `It is the same key as on ${others.join(", ")}.` : "No other firewall has it.";
  if (!isHere || !/^\s*set\s/i.test(command)) return `${reference} was reused. ${shared}`;
  const how = isModel(actor) ? "use another name" : `run this with --new-key ${name}`;
  return `${reference} was not rotated: this firewall was given that key before. ${shared} For a new key, ${how}.`;
}

function keysIn(command: string): Reference[] {
  return findReferences(command).filter(({ source }) => source === "random");
}

/** The keys of `{{random:NAME}}` in one transaction. The store is loaded only when one is used. It throws only `Fault`. */
export class Keys {
  readonly #parts: KeyParts;
  readonly #taken = new Map<string, Taken>();
  #claims: Promise<KeyClaims> | undefined;

  constructor(parts: KeyParts) {
    this.#parts = parts;
  }

  get run(): KeyRun {
    return this.#parts.run;
  }

  /** It stores nothing. In one run, a name always gives the same value. */
  look(name: string, type: string, property: string): Promise<KeyOffer> {
    return this.#withClaims((claims) => claims.look(name, type, property, true));
  }

  /** Stores the key and this firewall's claim. From then on, the reference stands for it in this transaction. */
  async take(offer: KeyOffer, { agreed }: { agreed: boolean }): Promise<void> {
    if (!(await this.#claim(offer, agreed))) throw changedMeanwhile(offer.name);
    this.#taken.set(offer.name, { offer });
  }

  /** For keys from `take` that surely are not on the firewall: it no longer counts as having them. */
  async giveBack(names: string[] = [...this.#taken.keys()]): Promise<void> {
    for (const name of names) {
      // A claim that stays costs a question at worst, and must not hide why the work failed.
      if (this.#taken.delete(name)) await this.#withClaims((claims) => claims.release(name)).catch(toFault);
    }
  }

  /** For keys that a rollback has taken off the firewall. Like `giveBack`, it never fails. */
  async disown(names: string[]): Promise<void> {
    for (const name of names) await this.#withClaims((claims) => claims.disown(name)).catch(toFault);
  }

  keyOf(name: string): string | undefined {
    return this.#taken.get(name)?.offer.value;
  }

  /** Looks and takes for a typed command. */
  async takeFor(command: string): Promise<void> {
    for (const { name, type, property } of keysIn(command)) {
      for (let tries = 1; ; tries++) {
        const offer = await this.#withClaims((claims) => claims.look(name, type, property, false));
        if (this.#taken.has(name)) break;
        if (await this.#claim(offer, await this.#ask(offer))) this.#taken.set(name, { offer, writes: 0 });
        if (this.#taken.has(name)) break;
        if (tries === MAX_TRIES) throw changedMeanwhile(name);
      }
    }
  }

  /** A command counts from before it is written, until it is known to have had no effect. */
  countWrite(command: string, change: 1 | -1): void {
    for (const { name } of keysIn(command)) {
      const taken = this.#taken.get(name);
      if (taken?.writes !== undefined) taken.writes += change;
    }
  }

  notesOn(command: string): string[] {
    const { name: firewall, actor } = this.#parts;
    return keysIn(command).flatMap(({ name }) => {
      const taken = this.#taken.get(name);
      return taken?.writes === undefined ? [] : noteOn(taken.offer, firewall, command, actor);
    });
  }

  /** At the end of the transaction, gives back what typed commands took and never wrote. */
  end(): Promise<void> {
    return this.giveBack([...this.#taken].flatMap(([name, { writes }]) => (writes === 0 ? name : [])));
  }

  async #ask({ name, use, holders }: KeyOffer): Promise<boolean> {
    const { actor, confirmKey, name: firewall } = this.#parts;
    return use === "further" && !isModel(actor) && ((await confirmKey?.({ name, holders, firewall })) ?? false);
  }

  async #claim(offer: KeyOffer, agreed: boolean): Promise<boolean> {
    const { actor } = this.#parts;
    if (offer.use === "further" && (!agreed || isModel(actor))) throw inUse(offer, actor);
    return this.#withClaims((claims) => claims.claim(offer));
  }

  async #withClaims<Result>(work: (claims: KeyClaims) => Promise<Result>): Promise<Result> {
    this.#claims ??= import("./key-claims.ts").then(({ KeyClaims }) => KeyClaims.open(this.#parts));
    try {
      return await work(await this.#claims);
    } catch (error) {
      throw this.#parts.signal.aborted ? cancelled() : toFault(error);
    }
  }
}
