import { type Change, describeChange, isBlockGroup, kindOf } from "@pi-clavister/cos-model";
import { counted } from "../shorten.ts";

const MOST_CHARACTERS = 500;

function holdsBlocked({ type, path }: Change): boolean {
  return kindOf(type) === "address" && isBlockGroup(path.at(-1)?.name ?? "");
}

/** A line for each change. The many long objects of a feed share one, so that they bury nothing else. */
export function describeChanges(changes: Change[], full: boolean): string[] {
  const blocked = changes.filter(holdsBlocked);
  if (full || blocked.map(describeChange).join("").length <= MOST_CHARACTERS) return changes.map(describeChange);
  const itemsAt = (side: "from" | "to"): Set<string> =>
    new Set(
      blocked.flatMap(({ properties }) => properties.find(({ name }) => name === "Address")?.[side]?.split(",") ?? []),
    );
  const [old, current] = [itemsAt("from"), itemsAt("to")];
  const edits = `+${current.difference(old).size} -${old.difference(current).size} entries`;
  return [
    `* ${counted(blocked.length, "object")} with blocked addresses: ${edits}. --full shows them.`,
    ...changes.filter((change) => !holdsBlocked(change)).map(describeChange),
  ];
}
