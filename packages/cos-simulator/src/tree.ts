/** A node of the configuration tree. It is plain data, so `structuredClone` takes a snapshot. */
export interface ConfigObject {
  /** The same in every snapshot, and across a rename. */
  readonly id: number;
  readonly type: string;
  /** Only `setProperties` changes them, so that the index of names stays true. */
  properties: Readonly<Record<string, string>>;
  disabled: boolean;
  /** Only `insertChild` and `removeChild` change them. */
  readonly children: readonly ConfigObject[];
}

interface ChildIndex {
  byId: Map<number, ConfigObject>;
  byName: Map<string | undefined, ConfigObject[]>;
}

/** Built at the first look-up, and kept outside the tree so that a snapshot does not copy it. */
const indexes = new WeakMap<ConfigObject, ChildIndex>();

function indexOf(parent: ConfigObject): ChildIndex {
  let index = indexes.get(parent);
  if (index) return index;
  index = { byId: new Map(), byName: new Map() };
  for (const child of parent.children) enter(index, child);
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
  const namesakes = byName.get(child.properties.Name) ?? [];
  namesakes.splice(namesakes.lastIndexOf(child), 1);
}

export function childById(parent: ConfigObject, id: number): ConfigObject | undefined {
  return indexOf(parent).byId.get(id);
}

export function descend(from: ConfigObject, ids: number[]): ConfigObject | undefined {
  return ids.reduce<ConfigObject | undefined>((parent, id) => parent && childById(parent, id), from);
}

/** The first child of one of these types that has the name. */
export function childNamed(parent: ConfigObject, types: string[], name: string): ConfigObject | undefined {
  const fits = (child: ConfigObject): boolean => child.properties.Name === name && types.includes(child.type);
  const namesakes = indexOf(parent).byName.get(name)?.filter(fits) ?? [];
  return namesakes.length > 1 ? parent.children.find(fits) : namesakes[0];
}

/** From 0. It searches from the end, where an object that was just added stands. */
export function positionOf(parent: ConfigObject, child: ConfigObject): number {
  return parent.children.lastIndexOf(child);
}

export function insertChild(
  parent: ConfigObject,
  child: ConfigObject,
  position: number = parent.children.length,
): void {
  enter(indexOf(parent), child);
  (parent.children as ConfigObject[]).splice(position, 0, child);
}

/** Returns the position that the child had. */
export function removeChild(parent: ConfigObject, child: ConfigObject): number {
  const position = positionOf(parent, child);
  leave(indexOf(parent), child);
  (parent.children as ConfigObject[]).splice(position, 1);
  return position;
}

export function setProperties(parent: ConfigObject, child: ConfigObject, properties: ConfigObject["properties"]): void {
  const index = indexOf(parent);
  leave(index, child);
  child.properties = properties;
  enter(index, child);
}
