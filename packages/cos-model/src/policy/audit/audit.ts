import { ModelError } from "../../tree/tree.ts";
import type { Catalogue } from "../model/catalogue.ts";
import type { Model } from "../model/model.ts";
import { findExposed, findViolated } from "../reach/findings.ts";
import type { References } from "../references.ts";
import { oneLine } from "../words.ts";
import { findAnyAny, findOpenManagement, findWeakIpsec } from "./exposure.ts";
import { type AuditOptions, FINDING_KINDS, type Finding, type FindingKind } from "./kinds.ts";
import { findDuplicates, findMissing, findUnused } from "./objects.ts";
import { findShadowed } from "./shadowed.ts";

/** The parts that a check may need. Each is built when it is first asked for. */
export interface Sources {
  catalogue: Catalogue;
  model: () => Model;
  references: () => References;
}

export function audit(
  { catalogue, model, references }: Sources,
  { kinds = FINDING_KINDS, budget, among, standing = [] }: AuditOptions,
): Finding[] {
  const wrong = kinds.find((kind) => !FINDING_KINDS.includes(kind));
  if (wrong !== undefined)
    throw new ModelError(oneLine(`"${wrong}" is not a kind of finding. Use ${FINDING_KINDS.join(", ")}.`));
  // A list of shadowed rules must not look whole when it is not.
  const wanted = new Set(kinds.includes("shadowed") ? [...kinds, "undecided"] : kinds);
  let reach: Finding[] | undefined;
  const ofReach = (kind: FindingKind): Finding[] => {
    reach ??= findShadowed(model(), references, budget, among);
    return reach.filter((finding) => finding.kind === kind);
  };
  const checks: Record<FindingKind, () => Finding[]> = {
    violated: () => (standing.length > 0 ? findViolated(model(), standing) : []),
    exposed: () => findExposed(model(), among),
    // It takes two configurations.
    "tunnel-mismatch": () => [],
    "any-any": () => findAnyAny(model()),
    "open-management": () => findOpenManagement(model()),
    missing: () => findMissing(catalogue, references()),
    shadowed: () => ofReach("shadowed"),
    "weak-ipsec": () => findWeakIpsec(catalogue, references()),
    undecided: () => ofReach("undecided"),
    unrouted: () => ofReach("unrouted"),
    duplicate: () => findDuplicates(catalogue),
    unused: () => findUnused(catalogue, references()),
  };
  return FINDING_KINDS.flatMap((kind) => (wanted.has(kind) ? checks[kind]() : []));
}
