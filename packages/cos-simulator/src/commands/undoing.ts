import { type Cli, type ObjectReference, readIndex } from "../cli.ts";
import { Refusal } from "../command-line.ts";
import { adopt, findRival } from "../merge.ts";
import {
  type ConfigObject,
  childById,
  childNamed,
  descend,
  differs,
  insertChild,
  removeChild,
  setDeleted,
  snapshot,
} from "../tree.ts";
import { type Command, OBJECT } from "./command.ts";

const reject: Command = {
  summary: "Discard changes that have not been activated.",
  usage: `${OBJECT} [-recursive] | -all`,
  details: "\n-recursive also discards the changes to the objects inside.",
  writes: true,
  run(cli, { words, options }): string[] {
    const { firewall } = cli;
    if (options.has("all")) {
      firewall.pending = snapshot(firewall.baseline);
      return ["Discarded all pending changes."];
    }
    const target = cli.target(words);
    const { parent } = target;
    const oldParent = descend(firewall.baseline, cli.idsOf(parent));
    const oldOf = ({ id }: ConfigObject): ConfigObject | undefined => oldParent && childById(oldParent, id);
    const isChanged = (object: ConfigObject): boolean => {
      const old = oldOf(object);
      return !old || differs(old, object);
    };
    const candidates = findCandidates(cli, target);
    const object = candidates.find(isChanged) ?? candidates[0];
    if (!object) throw new Refusal(`${target.type} "${target.identifier}" not found`);
    const old = oldOf(object);
    if (old && oldParent) {
      if (!old.deleted) requireFreeName(parent, old);
      adopt(parent, object, oldParent, old);
      if (options.has("recursive")) {
        const next = parent.slots[parent.slots.indexOf(object) + 1];
        removeChild(parent, object);
        insertChild(parent, snapshot(old), next);
      }
    } else removeChild(parent, object);
    return [`Discarded the changes to ${[target.type, target.identifier].join(" ").trimEnd()}.`];
  },
};

const undelete: Command = {
  summary: "Restore a deleted object, until its deletion is committed.",
  usage: OBJECT,
  writes: true,
  run(cli, { words }): string[] {
    const target = cli.target(words);
    const object = findCandidates(cli, target).find(({ deleted }) => deleted);
    if (!object) throw new Refusal(`No deleted ${target.type} "${target.identifier ?? ""}" was found`);
    requireFreeName(target.parent, object);
    setDeleted(target.parent, object, false);
    return [`Restored ${cli.describe(target.parent, object)}.`];
  },
};

export const UNDOING: Record<string, Command> = { reject, undelete };

function requireFreeName(parent: ConfigObject, object: ConfigObject): void {
  if (findRival(parent, object)) throw new Refusal(`${object.type} "${object.properties.Name}" already exists`);
}

/** What an identifier means now, and then what it meant before an object was deleted or renamed. */
function findCandidates(cli: Cli, target: ObjectReference): ConfigObject[] {
  const { listedAgainst, quirks } = cli.firewall;
  const { type, parent, identifier = "" } = target;
  const current = cli.find(target);
  const listedParent = descend(listedAgainst, cli.idsOf(parent));
  const listed = listedParent && cli.find({ ...target, parent: listedParent });
  const former = listed && childById(parent, listed.id);
  const index = readIndex(target);
  if (!index) return [current, childNamed(parent, [type], identifier, true), former].filter((object) => !!object);
  const shifted = quirks.indexesShift === "at-delete" && former?.deleted ? former : undefined;
  const found = [current, shifted].filter((object) => !!object);
  return found.filter((object) => {
    const names = [object.properties.Name, object === shifted ? listed?.properties.Name : undefined];
    return index.name === undefined || names.includes(index.name);
  });
}
