// The two rules of each IP version: an Access rule for what comes from the group, and a deny for what goes to it.

import type { Catalogue, Entry } from "../policy/model/catalogue.ts";
import { LOGGING } from "../schema/definition.ts";
import { roleOf } from "../schema/schema.ts";
import { createObject } from "../tree/tree.ts";
import type { Family } from "./block-lists.ts";
import { BLOCK_GROUP, blockComment, blockMarkOf } from "./blocked.ts";
import type { Draft } from "./draft.ts";
import { addressFor } from "./objects.ts";
import { addRule } from "./rules.ts";
import { serviceFor } from "./services.ts";

export type Direction = "from" | "to";

export function blockRulesOf(catalogue: Catalogue, { version }: Family, direction: Direction): Entry[] {
  return catalogue
    .ofType((type) => (direction === "from" ? type === "Access" : roleOf(type) === "rule"))
    .filter(({ object }) => blockMarkOf(object)?.role === `IPv${version}`);
}

/** Writes the rule anew, ahead of all others. Of the `old` ones, only the name and the logging are kept. */
export function placeBlockRule(draft: Draft, family: Family, direction: Direction, group: string, old: Entry[]): void {
  const name = `${direction}_${BLOCK_GROUP}${family.suffix}`;
  const kept = Object.entries(old[0]?.object.properties ?? {}).filter(([key]) => key === "Name" || key in LOGGING);
  const more = {
    ...Object.fromEntries(kept.map(([key, value]) => [key, String(value)])),
    Comments: blockComment({ role: `IPv${family.version}` }),
  };
  for (const entry of old) draft.remove(entry);
  if (direction === "from") {
    const { children } = draft.configuration.root;
    const first = children.findIndex(({ type }) => type === "Access");
    const rule = createObject("Access", { Name: name, Action: "Drop", Interface: "any", Network: group, ...more });
    children.splice(first < 0 ? children.length : first, 0, rule);
    return;
  }
  const filter = {
    inInterface: "any",
    source:
      family.version === 4 || draft.model.catalogue.find("address", "all-nets6")
        ? addressFor(draft, family.all)
        : "::/0",
    outInterface: "any",
    destination: group,
    service: serviceFor(draft, ["any"]),
  };
  addRule(draft, { name, action: "deny", filter, more }, "top");
}
