// The pending list gives a rule or route only its new number. Without a name of its own, it may have been edited there
// or moved there. The untouched siblings keep their order, so how far they have shifted tells which place it left.
import {
  type ConfigObject,
  type Configuration,
  compareConfigurations,
  Finder,
  lastStep,
  objectFromShown,
  type PendingObject,
  unlikeness,
  withPending,
} from "@pi-clavister/cos-model";
import { identityOf, type ObjectPath } from "@pi-clavister/cos-model/paths";
import { isSecretName } from "@pi-clavister/redaction";

type Properties = NonNullable<PendingObject["properties"]>;
type Siblings = NonNullable<ReturnType<Finder["childrenAt"]>>;
/** What the firewall shows at a number in one list, if an object of this type is there. */
type ShowAt = (type: string, index: number) => Promise<Properties | undefined>;

/** The search halves the list, so this is enough for many edits in a long one. */
const MOST_LOOKUPS = 200;

function numberOf({ path }: PendingObject): number {
  return lastStep(path).index ?? 0;
}

function looksLike(committed: Configuration, object: ConfigObject, properties: Properties | undefined): boolean {
  const { type, disabled } = object;
  if (!properties || objectFromShown(type, properties).properties.Name !== object.properties.Name) return false;
  const alone = { ...committed, root: { ...committed.root, children: [object] } };
  const row = { flag: disabled ? "o" : "*", path: [{ type, index: 1 }], properties };
  const shown = withPending(alone, [row], isSecretName);
  return !!shown && compareConfigurations(alone, shown, { ofFiles: true }).length === 0;
}

function contentOf({ type, properties, disabled, children }: ConfigObject): string {
  return JSON.stringify([type, properties, Boolean(disabled), children.map(contentOf)]);
}

/** Those of the `old` objects that are at none of the `places`. The others fill the places, in their order. */
async function findLeavers(
  committed: Configuration,
  old: ConfigObject[],
  places: number[],
  showAt: ShowAt,
): Promise<ConfigObject[] | undefined> {
  const contents = old.map(contentOf);
  // How many of the objects before its own may have left.
  const slots = places.map((index, at) => ({ index, at, least: 0, most: old.length - places.length, isRead: false }));
  for (let lookups = 0; lookups < MOST_LOOKUPS; lookups++) {
    const open = slots.filter(({ at, least, most }) => new Set(contents.slice(at + least, at + most + 1)).size > 1);
    if (open.length === 0) {
      const stayed = new Set(slots.map(({ at, least }) => at + least));
      return old.filter((_, at) => !stayed.has(at));
    }
    const unread = open.filter(({ isRead }) => !isRead);
    const slot = unread[Math.floor(unread.length / 2)];
    if (!slot) return undefined;
    slot.isRead = true;
    const candidates = old.slice(slot.at + slot.least, slot.at + slot.most + 1);
    const shown = new Map<string, Properties | undefined>();
    for (const { type } of candidates) if (!shown.has(type)) shown.set(type, await showAt(type, slot.index));
    const fits = candidates.map((object) => looksLike(committed, object, shown.get(object.type)));
    if (!fits.includes(true)) return undefined;
    const [least, most] = [slot.least + fits.indexOf(true), slot.least + fits.lastIndexOf(true)];
    for (const other of slots) {
      if (other.at >= slot.at) other.least = Math.max(other.least, least);
      if (other.at <= slot.at) other.most = Math.min(other.most, most);
    }
  }
  return undefined;
}

/** Gives each row the leaver that is most like it. `show` has no content of a folder, so that must be beyond doubt. */
function pairUp(rows: PendingObject[], leavers: ConfigObject[], list: ConfigObject[]): boolean {
  const pairs = rows.flatMap((row) => {
    const { type } = lastStep(row.path);
    const shown = objectFromShown(type, row.properties ?? [], isSecretName);
    return leavers
      .filter((old) => old.type === type)
      .map((old) => ({ row, old, index: list.indexOf(old) + 1, distance: unlikeness(old, shown) }));
  });
  pairs.sort((a, b) => a.distance - b.distance || a.index - b.index);
  const left = new Set(leavers);
  for (const { row, old, index } of pairs) {
    if (old.children.length > 0 && pairs.some((other) => other.old === old && other.row !== row)) return false;
    if (row.formerIndex === undefined && left.delete(old)) row.formerIndex = index;
  }
  return left.size === 0;
}

async function traceList(
  committed: Configuration,
  siblings: Siblings,
  rows: PendingObject[],
  showAt: ShowAt,
): Promise<boolean> {
  const list = siblings.list(lastStep((rows[0] as PendingObject).path).type);
  const namesakesOf = ({ path, formerName }: PendingObject): ConfigObject[] => {
    const { type, name } = lastStep(path);
    return name === undefined ? [] : siblings.named(type, formerName ?? name);
  };
  const present = rows.filter(({ flag }) => flag !== "-");
  const isAdded = (row: PendingObject): boolean =>
    row.flag === "+" || (row.flag !== "*" && !!lastStep(row.path).name && namesakesOf(row).length === 0);
  let numbered = present.filter((row) => numberOf(row) && !isAdded(row) && namesakesOf(row).length !== 1);
  if (numbered.length === 0) return true;
  if (rows.some((row) => row.flag === "-" && namesakesOf(row).length !== 1)) return false;
  // A deleted object that is still shown keeps its number, like an untouched one.
  const named = rows.filter((row) => (row.flag === "-" ? !row.properties : !isAdded(row) && !numbered.includes(row)));
  const accountedFor = new Set(named.flatMap(namesakesOf));
  const old = list.filter((object) => !accountedFor.has(object));
  const taken = new Set(present.map(numberOf));
  let length = old.length - numbered.length + present.length;

  // One that is disabled or has errors may also be new, and then the list has grown.
  const doubtful = numbered.filter(({ flag }) => flag !== "*");
  const reaches = async (index: number): Promise<boolean> => {
    if (Math.max(...taken) >= index) return true;
    for (const type of new Set(old.map((object) => object.type))) if (await showAt(type, index)) return true;
    return false;
  };
  if (doubtful.length > 0 && (await reaches(length + 1))) {
    length += doubtful.length;
    if (doubtful.length > 1 && !(await reaches(length))) return false;
    for (const row of doubtful) row.isNew = true;
    numbered = numbered.filter(({ isNew }) => !isNew);
  }
  const places = Array.from({ length }, (_, at) => at + 1).filter((index) => !taken.has(index));
  if (places.length + numbered.length !== old.length) return false;
  const leavers = await findLeavers(committed, old, places, showAt);
  return !!leavers && pairUp(numbered, leavers, list);
}

/** Notes on the rows of the whole pending list which committed objects they were. False if that cannot be told. */
export async function traceOrigins<Row extends PendingObject>(
  committed: Configuration,
  rows: Row[],
  showBeside: (row: Row, path: ObjectPath) => Promise<Properties | undefined>,
): Promise<boolean> {
  const finder = new Finder(committed);
  const byIdentity = new Map(rows.map((row) => [identityOf(row.path), row]));
  const siblingsOf = ({ path }: Row): Siblings | undefined =>
    finder.childrenAt(
      path.slice(0, -1).map((step, at) => {
        const { formerName, formerIndex } = byIdentity.get(identityOf(path.slice(0, at + 1))) ?? {};
        return { ...step, name: formerName ?? step.name, index: formerIndex ?? step.index };
      }),
    );
  for (const [, level] of [...Map.groupBy(rows, ({ path }) => path.length)].sort(([a], [b]) => a - b)) {
    for (const own of Map.groupBy(level, (row) => siblingsOf(row)?.list(lastStep(row.path).type)).values()) {
      const row = own.find(numberOf);
      const siblings = row && siblingsOf(row);
      if (!row) continue;
      const showAt: ShowAt = (type, index) => showBeside(row, row.path.with(-1, { type, index }));
      // In a folder that the file lacks, nothing was there to be edited.
      const isTraced = siblings
        ? await traceList(committed, siblings, own, showAt)
        : !own.some((each) => each.flag === "*" && numberOf(each) && !lastStep(each.path).name);
      if (!isTraced) return false;
    }
  }
  return true;
}
