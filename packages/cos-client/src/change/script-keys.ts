import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import { type Planned, Secret } from "@pi-clavister/cos-model";
import type { KeyOffer } from "../connection/keys.ts";
import type { Reader } from "../reading/load.ts";
import { toFault } from "../safety/explain.ts";
import { findReferences, valueOfReference } from "../safety/references.ts";
import { type Blocker, toBlocker } from "./blockers.ts";

/** A `{{random:NAME}}` of a script, on one firewall. */
export interface ScriptKey {
  reference: string;
  offer: KeyOffer;
  /** Other keys that an `add` with this name finds and leaves alone. */
  others: Secret[];
  /** Every line that gives it leaves another alone. */
  isUnused: boolean;
}

/** What a plan says of such a key. */
export interface KeyUse {
  name: string;
  state: "new" | "rotated" | "shared" | "not-rotated";
  /** The firewalls that it was written to. */
  holders: string[];
}

export interface ScriptSecrets {
  /** By reference. One without a value is left out, and is a blocker. */
  values: Map<string, string>;
  offers: Map<string, { offer: KeyOffer; uses: number }>;
  blockers: Blocker[];
}

/** The values of a script's secret references. No key is stored, and without a firewall none is looked up. */
export async function resolveSecrets(
  { keys, env = process.env, actor = "library" }: Reader,
  lines: ScriptLine[],
): Promise<ScriptSecrets> {
  const secrets: ScriptSecrets = { values: new Map(), offers: new Map(), blockers: [] };
  for (const { number, command } of lines) {
    try {
      for (const reference of findReferences(command)) {
        const { source, name, type, property } = reference;
        const text = `{{${source}:${name}}}`;
        const offer = source === "random" ? await keys?.look(name, type, property) : undefined;
        if (offer) secrets.offers.set(text, { offer, uses: (secrets.offers.get(text)?.uses ?? 0) + 1 });
        const value = source === "random" ? offer?.value : valueOfReference(reference, actor, env);
        if (value) secrets.values.set(text, value);
      }
    } catch (error) {
      const fault = toFault(error);
      secrets.blockers.push(toBlocker(fault.restated({ reason: `Line ${number}: ${fault.reason}` })));
    }
  }
  return secrets;
}

export function keysOfScript({ offers }: ScriptSecrets, { kept }: Pick<Planned, "kept">): ScriptKey[] {
  return [...offers].map(([reference, { offer, uses }]) => {
    const others = kept.flatMap(({ given, there }) => (given.reference === reference ? there : []));
    return { reference, offer, others, isUnused: others.length === uses };
  });
}

/** The keys that stand under this name once the script has run. A masked one equals no other. */
export function keysUnder({ offer, others, isUnused }: ScriptKey): (Secret | symbol)[] {
  const own = isUnused && offer.holders.length === 0 ? [] : [new Secret(offer.value)];
  return [...own, ...others.map((other) => (other.isWithheld ? Symbol() : other))];
}

export function useOf(
  { offer: { name, use, holders, isHere } }: ScriptKey,
  isWritten: boolean,
  replacesMasked: boolean,
): KeyUse {
  if (use === "new" || use === "rotated") return { name, state: use, holders };
  return { name, state: !isWritten || (isHere && replacesMasked) ? "not-rotated" : "shared", holders };
}
