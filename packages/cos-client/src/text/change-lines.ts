import { type Change, describeChange, isBareBlockComment, isBlockGroup, kindOf } from "@pi-clavister/cos-model";
import { counted } from "../shorten.ts";

/** In characters. */
const ROOM = 500;
const ROOM_IF_MARKED = 130;
const MOST_ENTRIES = 3;

function holdsBlocked({ type, path }: Change): boolean {
  return kindOf(type) === "address" && isBlockGroup(path.at(-1)?.name ?? "");
}

function isMark({ name, from, to }: Change["properties"][number]): boolean {
  return name === "Comments" && isBareBlockComment(to ?? from ?? "");
}

function describeUnmarked(change: Change): string {
  if (change.kind === "changed" || change.kind === "moved") return describeChange(change);
  const properties = change.properties.filter((property) => !isMark(property));
  return describeChange({ ...change, properties });
}

function describeEntries(changes: Change[]): string {
  const itemsAt = (side: "from" | "to"): Set<string> =>
    new Set(
      changes.flatMap(({ properties }) => properties.find(({ name }) => name === "Address")?.[side]?.split(",") ?? []),
    );
  const [old, current] = [itemsAt("from"), itemsAt("to")];
  const [added, removed] = [[...current.difference(old)], [...old.difference(current)]];
  const named = [...added.map((item) => `+${item}`), ...removed.map((item) => `-${item}`)];
  const isFew = named.length > 0 && named.length <= MOST_ENTRIES;
  const edits = isFew ? named.join(" ") : `+${added.length} -${removed.length} entries. --full shows them.`;
  return `* ${counted(changes.length, "object")} of block: ${edits}`;
}

/** A line for each change. The many long objects that `block` writes share one, so that they bury nothing else. */
export function describeChanges(changes: Change[], full: boolean): string[] {
  if (full) return changes.map(describeChange);
  const blocked = changes.filter(holdsBlocked);
  // Someone's own objects may have such names, so a few lines are left as they are unless they bear the mark.
  const room = blocked.some(({ properties }) => properties.some(isMark)) ? ROOM_IF_MARKED : ROOM;
  if (blocked.map(describeUnmarked).join("").length <= room) return changes.map(describeUnmarked);
  return [describeEntries(blocked), ...changes.filter((change) => !holdsBlocked(change)).map(describeUnmarked)];
}
