import { TYPES } from "./schema.ts";
import {
  type ConfigObject,
  childById,
  childNamed,
  differs,
  insertChild,
  overwrite,
  removeChild,
  setDeleted,
  snapshot,
} from "./tree.ts";

/** Another child whose name `child` could not have beside it. */
export function findRival(parent: ConfigObject, child: ConfigObject): ConfigObject | undefined {
  const namesake = !TYPES[child.type]?.naming && childNamed(parent, [child.type], child.properties.Name ?? "");
  return namesake && namesake.id !== child.id ? namesake : undefined;
}

/** Makes `child` like its other version `model`, whose parent is `modelParent`. Its children stay as they are. */
export function adopt(parent: ConfigObject, child: ConfigObject, modelParent: ConfigObject, model: ConfigObject): void {
  overwrite(parent, child, model);
  setDeleted(parent, child, model.deleted);
  if (child.moves === model.moves) return;
  removeChild(parent, child);
  child.moves = model.moves;
  insertAsIn(parent, child, modelParent);
}

/** Puts `child` after the nearest object that precedes it in `modelParent` and has not moved since. */
export function insertAsIn(parent: ConfigObject, child: ConfigObject, modelParent: ConfigObject): void {
  const position = modelParent.slots.findLastIndex(({ id }) => id === child.id);
  const previous = modelParent.slots.findLast(
    ({ id, moves }, at) => at < position && childById(parent, id)?.moves === moves,
  );
  insertChild(parent, child, parent.slots[parent.slots.findLastIndex(({ id }) => id === previous?.id) + 1]);
}

/** `theirs`, with the edits that lead from `base` to `mine`. An edit that no longer fits is dropped. */
export function rebase(mine: ConfigObject, base: ConfigObject, theirs: ConfigObject): ConfigObject {
  const result = snapshot(theirs);
  replay(mine, base, result);
  return result;
}

function replay(mine: ConfigObject, base: ConfigObject, target: ConfigObject): void {
  const lastOld = mine.slots.findLastIndex(({ id }) => childById(base, id));
  for (const [position, child] of mine.slots.entries()) {
    const old = childById(base, child.id);
    const current = childById(target, child.id);
    if (old && current) {
      if (differs(child, old) && !findRival(target, child)) adopt(target, current, mine, child);
      replay(child, old, current);
    } else if (!old && !current && !findRival(target, child)) {
      if (position > lastOld) insertChild(target, snapshot(child));
      else insertAsIn(target, snapshot(child), mine);
    }
  }
}
