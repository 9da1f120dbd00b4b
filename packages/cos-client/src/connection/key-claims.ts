// Who may have the key of a {{random:NAME}}. A key belongs to the firewalls of the run that made it, and to one more,
// its far end. A firewall is entered as a holder before the key is written to it, so a kill loses neither.

import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { type KeptKey, type KeyFirewall, type KeyRecord, KeyStore } from "@pi-clavister/config/keys";
import { takesHex } from "@pi-clavister/cos-model/names";
import { keysOf, type RunKey } from "../safety/key-run.ts";
import { checkType, refuseReference } from "../safety/references.ts";
import { VAULT } from "../safety/vault.ts";
import { firewallsOf, identify, isAmong, isSame } from "./key-identity.ts";
import type { KeyOffer, KeyParts } from "./key-offer.ts";

const LETTERS_AND_DIGITS = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789";
const KEY_LENGTH = 32;

/** 186 bits that a person can read out, or 256 as hexadecimal. */
function makeKey(property: string): string {
  if (takesHex(property)) return randomBytes(KEY_LENGTH).toString("hex");
  const key = Array.from({ length: KEY_LENGTH }, () => LETTERS_AND_DIGITS[randomInt(LETTERS_AND_DIGITS.length)]).join(
    "",
  );
  return [/[A-Z]/, /[a-z]/, /\d/].every((kind) => kind.test(key)) ? key : makeKey(property);
}

function checkFits(known: { name: string; type: string }, name: string, type: string): void {
  if (known.name !== name) {
    refuseReference(`The key ${known.name} differs from ${name} only in case. Write that, or use another name.`);
  }
  checkType(name, known.type, type);
}

/** Whether the store is as this run found it, or as this run left it. */
function isCurrent(key: RunKey, record: KeyRecord | undefined): boolean {
  const id = record?.keys[0].id;
  return id === key.id || (key.origin !== "kept" && id === key.replaces);
}

/** One firewall's dealings with the key store, in one run. */
export class KeyClaims {
  readonly #parts: KeyParts;
  readonly #store: KeyStore;
  readonly #keys: Map<string, RunKey>;
  readonly #here: KeyFirewall;
  /** Each firewall of the run once, this one first. */
  readonly #firewalls: KeyFirewall[];
  readonly #attempt = randomUUID();

  static async open(parts: KeyParts): Promise<KeyClaims> {
    const here = identify(parts, await parts.peerSettings?.().catch(() => undefined));
    return new KeyClaims(parts, here, await firewallsOf(parts.run));
  }

  constructor(parts: KeyParts, here: KeyFirewall, others: KeyFirewall[]) {
    this.#parts = parts;
    this.#store = new KeyStore(parts.settings.path, parts.env);
    this.#keys = keysOf(parts.run);
    this.#here = here;
    this.#firewalls = [here, ...others].filter((each, at, all) => all.findIndex((one) => isSame(one, each)) === at);
  }

  /** Unless `isFinal`, the run may still turn to a key that another process stores first. */
  async look(name: string, type: string, property: string, isFinal: boolean): Promise<KeyOffer> {
    if (VAULT.named.has(name)) {
      refuseReference(`The name ${name} is taken by {{secret:${name}}}. Write that, or use another name.`);
    }
    const record = await this.#store.read(name);
    if (record) checkFits(record, name, type);
    const key = this.#settled(name, record) ?? (await this.#settle(name, type, property, record));
    checkFits(key, name, type);
    key.isFinal ||= isFinal;
    const kept = record?.keys.find(({ id }) => id === key.id);
    const holders = kept?.holders ?? [];
    return {
      name,
      value: key.value,
      use: this.#useOf(key, kept),
      holders: holders.map((holder) => (isSame(holder, this.#here) ? this.#here : holder).name),
      isHere: isAmong(holders, this.#here),
    };
  }

  /** Stores the key, with this firewall as a holder. False if the store no longer allows what was offered. */
  async claim({ name, value, use }: KeyOffer): Promise<boolean> {
    let isClaimed = false;
    const enter = (record: KeyRecord | undefined): KeyRecord | undefined => {
      const key = this.#keys.get(name.toLowerCase());
      if (key?.value !== value || !isCurrent(key, record)) return record;
      const earlier = record?.keys.filter(({ id }) => id !== key.id) ?? [];
      const kept = record?.keys.find(({ id }) => id === key.id);
      if (use !== "further" && this.#useOf(key, kept) === "further") return record;
      key.isFinal = true;
      isClaimed = true;
      const newest = kept ?? { id: key.id, key: value, owners: this.#firewalls, holders: [] };
      return { name, type: key.type, keys: [this.#withHolder(newest), ...earlier] };
    };
    await this.#store.update(name, enter, this.#parts.signal);
    return isClaimed;
  }

  /** Takes back this transaction's claim. A key that nobody has then goes, and the one that it replaced is back. */
  release(name: string): Promise<void> {
    return this.#store.update(name, (record) => {
      const [newest, ...earlier] = (record?.keys ?? [])
        .map((key) => ({ ...key, holders: key.holders.filter(({ attempt }) => attempt !== this.#attempt) }))
        .filter(({ holders }) => holders.length > 0);
      return record && newest && { ...record, keys: [newest, ...earlier] };
    });
  }

  /** Strikes this firewall off the newest key that it was given. A rotation that nobody has then gives way to the key before it. */
  disown(name: string): Promise<void> {
    return this.#store.update(name, (record) => {
      const given = record?.keys.find(({ holders }) => isAmong(holders, this.#here));
      const keys = (record?.keys ?? []).map((key) =>
        key === given ? { ...key, holders: key.holders.filter((holder) => !isSame(holder, this.#here)) } : key,
      );
      const [newest, ...earlier] = keys.toSorted(
        (a, b) => Number(a.holders.length === 0) - Number(b.holders.length === 0),
      );
      return record && newest && { ...record, keys: [newest, ...earlier] };
    });
  }

  #settled(name: string, record: KeyRecord | undefined): RunKey | undefined {
    const key = this.#keys.get(name.toLowerCase());
    return key && (key.isFinal || isCurrent(key, record)) ? key : undefined;
  }

  async #settle(name: string, type: string, property: string, record: KeyRecord | undefined): Promise<RunKey> {
    const { run, signal } = this.#parts;
    const newest = record?.keys[0];
    const found: Omit<RunKey, "name" | "type" | "isFinal"> =
      newest && !run.rotate.includes(name)
        ? { origin: "kept", id: newest.id, value: await this.#store.reveal(name, newest, signal) }
        : { origin: newest ? "rotated" : "new", id: randomUUID(), value: makeKey(property), replaces: newest?.id };
    // Another firewall of the run may have been quicker.
    const key = this.#settled(name, record) ?? { ...found, name, type: record?.type ?? type, isFinal: false };
    this.#keys.set(name.toLowerCase(), key);
    VAULT.known.add(key.value);
    return key;
  }

  #useOf({ origin }: RunKey, kept: KeptKey | undefined): KeyOffer["use"] {
    const { owners, holders } = kept ?? { owners: origin === "kept" ? [] : this.#firewalls, holders: [] };
    if (isAmong(owners, this.#here)) return origin === "kept" ? "owner" : origin;
    if (isAmong(holders, this.#here)) return "far-end";
    const others = [...holders, ...this.#firewalls].filter((each) => !isAmong(owners, each));
    return others.length === 1 ? "far-end" : "further";
  }

  /** A second attempt makes the entry lasting, since neither knows whether the other wrote the key. */
  #withHolder(key: KeptKey): KeptKey {
    const here = this.#here;
    const holders = isAmong(key.holders, here)
      ? key.holders.map((holder) => (isSame(holder, here) && holder.attempt !== this.#attempt ? here : holder))
      : [...key.holders, { ...here, attempt: this.#attempt }];
    return { ...key, holders };
  }
}
