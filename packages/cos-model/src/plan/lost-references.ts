// One configuration cannot tell whether a name is missing, predefined or a key. With the one before it, a plan can.
import type { Finding } from "../policy/audit/kinds.ts";
import { missingFinding } from "../policy/audit/objects.ts";
import { locate } from "../policy/mention.ts";
import { Catalogue } from "../policy/model/catalogue.ts";
import { References } from "../policy/references.ts";
import type { Located } from "../policy/types.ts";
import { kindOf, propertyOf } from "../schema/schema.ts";
import type { Configuration } from "../tree/tree.ts";

/** A property that we do not know, and that holds the name of an object that goes. */
export interface PossibleUse extends Located {
  reference: { property: string; name: string };
}

/** What still names an object that was there before, and is no longer. */
export function findLostReferences(
  before: Configuration,
  after: Configuration,
): { broken: Finding[]; possibleUses: PossibleUse[] } {
  const [old, current] = [new Catalogue(before), new Catalogue(after)];
  const remaining = new Set(current.entries.map(({ object, name }) => `${kindOf(object.type) ?? object.type} ${name}`));
  const broken: Finding[] = [];
  const possibleUses: PossibleUse[] = [];
  for (const { from, property, text, kind, to } of new References(current, old).all) {
    if (!to || remaining.has(`${kindOf(to.object.type) ?? to.object.type} ${to.name}`)) continue;
    if (kind && current.find(kind, text)) continue;
    if (propertyOf(from.object.type, property).target) broken.push(missingFinding(from, property, text));
    else possibleUses.push({ ...locate(from), reference: { property, name: text } });
  }
  return { broken, possibleUses };
}
