import { ModelError } from "../../tree/tree.ts";
import type { Catalogue } from "../model/catalogue.ts";
import type { Model } from "../model/model.ts";
import { findExposed, findViolated } from "../reach/findings.ts";
import type { References } from "../references.ts";
import { oneLine } from "../words.ts";
import { Arrivals } from "./arrivals.ts";
import { findDeadTranslations } from "./dead-translation.ts";
import { findExpired, findUnreadableCertificates } from "./expired.ts";
import { findAnyAny, findOpenManagement, findWeakIpsec } from "./exposure.ts";
import { findInsecure } from "./insecure.ts";
import { type AuditOptions, FINDING_KINDS, type Finding, type FindingKind } from "./kinds.ts";
import { findDuplicates, findMissing, findUnused } from "./objects.ts";
import { findRedundant } from "./redundant.ts";
import { findShadowed } from "./shadowed.ts";

/** The parts that a check may need. Each is built when it is first asked for. */
export interface Sources {
  catalogue: Catalogue;
  model: () => Model;
  references: () => References;
  now: Date | undefined;
}

export function audit(
  { catalogue, model, references, now }: Sources,
  { kinds = FINDING_KINDS, budget, among, standing = [] }: AuditOptions,
): Finding[] {
  const wrong = kinds.find((kind) => !FINDING_KINDS.includes(kind));
  if (wrong !== undefined)
    throw new ModelError(oneLine(`"${wrong}" is not a kind of finding. Use ${FINDING_KINDS.join(", ")}.`));
  // A list of shadowed rules or expired certificates must not look whole when it is not.
  const wanted = new Set([...kinds, "undecided"]);
  const isInDoubt = (kind: FindingKind): boolean => kinds.includes(kind) || kinds.includes("undecided");
  let search: Arrivals | undefined;
  const arrivals = (): Arrivals => {
    search ??= new Arrivals(model(), references, budget);
    return search;
  };
  let reach: Finding[] | undefined;
  const ofReach = (kind: FindingKind): Finding[] => {
    reach ??= findShadowed(model(), arrivals, among);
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
    insecure: () => findInsecure(catalogue),
    expired: () => findExpired(catalogue, now),
    "dead-translation": () => findDeadTranslations(model(), arrivals, { budget, among }),
    shadowed: () => ofReach("shadowed"),
    "weak-ipsec": () => findWeakIpsec(catalogue, references()),
    undecided: () => [
      ...(isInDoubt("shadowed") ? ofReach("undecided") : []),
      ...(isInDoubt("expired") ? findUnreadableCertificates(catalogue) : []),
    ],
    unrouted: () => ofReach("unrouted"),
    redundant: () => findRedundant(model(), arrivals(), budget),
    duplicate: () => findDuplicates(catalogue),
    unused: () => findUnused(catalogue, references()),
  };
  return FINDING_KINDS.flatMap((kind) => (wanted.has(kind) ? checks[kind]() : []));
}
