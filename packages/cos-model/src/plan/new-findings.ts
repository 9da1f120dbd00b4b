import { type Change, compareConfigurations } from "../compare/changes.ts";
import { type Pair, pairChildren } from "../compare/match.ts";
import { FINDING_KINDS, type Finding, type FindingKind } from "../policy/audit/kinds.ts";
import type { Rule } from "../policy/model/rule.ts";
import type { Policy } from "../policy/policy.ts";
import { boxesOverlap } from "../policy/space/boxes.ts";
import type { Both } from "../policy/traffic/both.ts";
import type { Comparison } from "../policy/traffic/comparison.ts";
import { isRuleEntry } from "../schema/schema.ts";
import { Equality } from "../tree/equality.ts";
import { lastStep, type ObjectPath, stepOf } from "../tree/path.ts";
import { type ConfigObject, type Configuration, nameOf } from "../tree/tree.ts";

/** Finds where an object of `after` was in `before`. Undefined for one that was added. */
function originFinder(before: Configuration, after: Configuration): (path: ObjectPath) => ObjectPath | undefined {
  const root: Pair = { before: before.root, after: after.root };
  const equality = new Equality(before, after);
  const children = new Map<Pair, Map<string, Pair>>();
  const childrenOf = (parent: Pair): Map<string, Pair> => {
    const known = children.get(parent);
    if (known) return known;
    const byStep = new Map<string, Pair>();
    for (const pair of pairChildren(parent.before, parent.after, equality).flat())
      if (pair.after) byStep.set(JSON.stringify(stepOf(pair.after, pair.afterIndex)), pair);
    children.set(parent, byStep);
    return byStep;
  };

  let moves: Map<string, ObjectPath | undefined> | undefined;
  const inOtherFolder = (path: ObjectPath): ObjectPath | undefined => {
    moves ??= new Map(
      compareConfigurations(before, after)
        .filter(({ kind }) => kind === "moved")
        .map((move) => [JSON.stringify(move.path), move.from?.path]),
    );
    return moves.get(JSON.stringify(path));
  };

  return (path) => {
    let parent = root;
    let origin: ObjectPath = [];
    for (const step of path) {
      const pair = childrenOf(parent).get(JSON.stringify(step));
      if (!pair?.before) return inOtherFolder(path);
      origin = [...origin, stepOf(pair.before, pair.beforeIndex)];
      parent = pair;
    }
    return origin;
  };
}

/** The rules whose packets a change may take away. */
function affectedRules({ models, suspects, changed }: Comparison, changes: readonly Change[]): Set<ConfigObject> {
  // A rule that passes its own copy changes no traffic, and yet one of the two is now shadowed.
  const placed = new Set(changes.flatMap(({ kind, name }) => (kind === "moved" ? (name ?? undefined) : [])));
  const moved = models[1].sets.flatMap(({ rules }) => rules.filter(({ entry }) => placed.has(nameOf(entry.object))));
  const taken = [...suspects, ...moved.flatMap(({ maybe }) => maybe.map((box) => ({ box, cause: undefined })))];
  const near = models[1].sets.flatMap((set) => {
    const positions = new Map(set.rules.map((rule, position) => [rule, position]));
    return taken.flatMap(({ box, cause }) => {
      // A rule takes packets only from those after it, but it may be what completed a SAT rule before it.
      const from = (cause && positions.get(cause.rule)) ?? 0;
      const isInReach = (rule: Rule): boolean => rule.action === "translate" || (positions.get(rule) ?? 0) >= from;
      return set.near(box).filter((rule) => isInReach(rule) && rule.maybe.some((each) => boxesOverlap(each, box)));
    });
  });
  return new Set([...near.map(({ entry }) => entry), ...changed].map(({ object }) => object));
}

/**
 * A change that only adds rules leaves no object unused, and repeats none. A redundant rule does no harm, and the plan
 * already says when a change opens nothing.
 */
function kindsFor(changes: readonly Change[]): FindingKind[] {
  const addsRules = changes.every(({ kind, type }) => kind === "added" && isRuleEntry(type));
  const skipped: FindingKind[] = addsRules ? ["redundant", "unused", "duplicate"] : ["redundant"];
  return FINDING_KINDS.filter((kind) => !skipped.includes(kind));
}

/**
 * The findings that their object did not have before. Names repeat and numbers shift, so objects are paired as in a
 * comparison. Without a `comparison`, the change has no bearing on traffic.
 */
export function newFindings(
  [before, after]: Both<Policy>,
  changes: readonly Change[],
  comparison: Comparison | undefined,
): Finding[] {
  const affected = comparison ? affectedRules(comparison, changes) : new Set();
  const found = after.audit({ kinds: kindsFor(changes), among: ({ object }) => affected.has(object) });
  if (found.length === 0) return found;
  const names = new Set(found.map(({ path }) => lastStep(path).name));
  const renamed = new Set(
    changes.flatMap(({ properties }) =>
      properties.flatMap(({ name, from }) => (name === "Name" ? (from ?? undefined) : [])),
    ),
  );
  const among = ({ object }: { object: ConfigObject }): boolean =>
    names.has(nameOf(object)) || renamed.has(nameOf(object));
  const earlier = before.audit({ kinds: [...new Set(found.map(({ kind }) => kind))], among });
  if (earlier.length === 0) return found;
  const keyOf = ({ kind, reference, detail }: Finding, path: ObjectPath | undefined): string =>
    JSON.stringify([kind, reference, kind === "weak-ipsec" && detail, path]);
  const known = new Set(earlier.map((finding) => keyOf(finding, finding.path)));
  const originOf = originFinder(before.configuration, after.configuration);
  return found.filter((finding) => !known.has(keyOf(finding, originOf(finding.path))));
}
