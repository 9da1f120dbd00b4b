import { compareConfigurations } from "../compare/changes.ts";
import { type Pair, pairChildren } from "../compare/match.ts";
import type { Policy } from "../policy/policy.ts";
import type { Finding, FindingKind } from "../policy/types.ts";
import { Equality } from "../tree/equality.ts";
import { type ObjectPath, stepOf } from "../tree/path.ts";
import type { Configuration } from "../tree/tree.ts";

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

/** The findings that their object did not have before. Names repeat and numbers shift, so objects are paired as in a comparison. */
export function newFindings(before: Policy, policy: Policy, kinds: readonly FindingKind[]): Finding[] {
  const found = policy.audit({ kinds });
  const earlier = found.length > 0 ? before.audit({ kinds }) : [];
  if (earlier.length === 0) return found;
  const keyOf = ({ kind, reference }: Finding, path: ObjectPath | undefined): string =>
    JSON.stringify([kind, reference, path]);
  const known = new Set(earlier.map((finding) => keyOf(finding, finding.path)));
  const originOf = originFinder(before.configuration, policy.configuration);
  return found.filter((finding) => !known.has(keyOf(finding, originOf(finding.path))));
}
