/** A node of the configuration tree. */
export interface ConfigObject {
  /** The same in every snapshot, across a rename, and on both nodes of a pair. */
  readonly id: number;
  readonly type: string;
  /** Only `overwrite` changes them, so that the index of names stays true. */
  properties: Readonly<Record<string, string>>;
  disabled: boolean;
  /** Only `setDeleted` changes it. */
  deleted: boolean;
  /** How often it was moved. This tells a moved object from those that it displaced. */
  moves: number;
  /** The children that are not deleted. Only this file changes them. */
  readonly children: readonly ConfigObject[];
  /** The children, and in their old places the deleted ones that a commit has not removed yet. */
  readonly slots: readonly ConfigObject[];
}

interface ChildIndex {
  byId: Map<number, ConfigObject>;
  byName: Map<string | undefined, ConfigObject[]>;
}

/** Built at the first look-up, and kept outside the tree so that a snapshot does not copy it. */
const indexes = new WeakMap<ConfigObject, ChildIndex>();
let lastId = 0;

export function createObject(type: string, properties: ConfigObject["properties"]): ConfigObject {
  return { id: ++lastId, type, properties, disabled: false, deleted: false, moves: 0, children: [], slots: [] };
}

export function snapshot(object: ConfigObject): ConfigObject {
  return withSlots(object, object.slots.map(snapshot));
}

/** A snapshot without the deleted objects that `base` lacks, since nothing could bring them back. */
export function pruned(object: ConfigObject, base?: ConfigObject): ConfigObject {
  const slots = object.slots.flatMap((child) => {
    const old = base && childById(base, child.id);
    return child.deleted && !old ? [] : [pruned(child, old)];
  });
  return withSlots(object, slots);
}

function withSlots(object: ConfigObject, slots: ConfigObject[]): ConfigObject {
  return { ...object, slots, children: slots.filter(({ deleted }) => !deleted) };
}

function indexOf(parent: ConfigObject): ChildIndex {
  let index = indexes.get(parent);
  if (index) return index;
  index = { byId: new Map(), byName: new Map() };
  for (const child of parent.slots) enter(index, child);
  indexes.set(parent, index);
  return index;
}

function enter({ byId, byName }: ChildIndex, child: ConfigObject): void {
  byId.set(child.id, child);
  const namesakes = byName.get(child.properties.Name);
  if (namesakes) namesakes.push(child);
  else byName.set(child.properties.Name, [child]);
}

function leave({ byId, byName }: ChildIndex, child: ConfigObject): void {
  byId.delete(child.id);
  takeOut(byName.get(child.properties.Name) ?? [], child);
}

function takeOut(list: readonly ConfigObject[], child: ConfigObject): void {
  (list as ConfigObject[]).splice(list.lastIndexOf(child), 1);
}

function putBefore(list: readonly ConfigObject[], child: ConfigObject, next: ConfigObject | undefined): void {
  (list as ConfigObject[]).splice(next ? list.indexOf(next) : list.length, 0, child);
}

/** It finds a deleted child too. */
export function childById(parent: ConfigObject, id: number): ConfigObject | undefined {
  return indexOf(parent).byId.get(id);
}

export function descend(from: ConfigObject, ids: number[]): ConfigObject | undefined {
  return ids.reduce<ConfigObject | undefined>((parent, id) => parent && childById(parent, id), from);
}

/** The first child of one of these types that has the name. */
export function childNamed(
  parent: ConfigObject,
  types: string[],
  name: string,
  deleted = false,
): ConfigObject | undefined {
  const fits = (child: ConfigObject): boolean =>
    child.properties.Name === name && child.deleted === deleted && types.includes(child.type);
  const namesakes = indexOf(parent).byName.get(name)?.filter(fits) ?? [];
  return namesakes.length > 1 ? parent.slots.find(fits) : namesakes[0];
}

/** Puts the child before `next`, or last. */
export function insertChild(parent: ConfigObject, child: ConfigObject, next?: ConfigObject): void {
  enter(indexOf(parent), child);
  putBefore(parent.slots, child, next);
  if (!child.deleted) enlist(parent, child);
}

/** Leaves no trace, unlike `setDeleted`. */
export function removeChild(parent: ConfigObject, child: ConfigObject): void {
  leave(indexOf(parent), child);
  takeOut(parent.slots, child);
  if (!child.deleted) takeOut(parent.children, child);
}

export function setDeleted(parent: ConfigObject, child: ConfigObject, deleted: boolean): void {
  if (child.deleted === deleted) return;
  child.deleted = deleted;
  if (deleted) takeOut(parent.children, child);
  else enlist(parent, child);
}

/** Adds an object that has a slot to the children. */
function enlist({ slots, children }: ConfigObject, child: ConfigObject): void {
  let position = slots.lastIndexOf(child) + 1;
  while (slots[position]?.deleted) position++;
  putBefore(children, child, slots[position]);
}

/** Gives `child` the properties and the disabled flag of another object. */
export function overwrite(parent: ConfigObject, child: ConfigObject, { properties, disabled }: ConfigObject): void {
  const index = indexOf(parent);
  leave(index, child);
  child.properties = properties;
  child.disabled = disabled;
  enter(index, child);
}

/** Whether two versions of an object differ, apart from their children. */
export function differs(a: ConfigObject, b: ConfigObject): boolean {
  const values = ({ properties }: ConfigObject): string => JSON.stringify(Object.entries(properties).sort());
  if (a.disabled !== b.disabled || a.deleted !== b.deleted || a.moves !== b.moves) return true;
  return a.properties !== b.properties && values(a) !== values(b);
}
