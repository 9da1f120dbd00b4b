import type { Policy } from "@pi-clavister/cos-model";
import { counted } from "../../shorten.ts";
import { UNDATED_FILE } from "../traffic/usage.ts";
import type { Review } from "./types.ts";

const ALWAYS = [
  "The answers come from the configuration, by a model of cOS Core that has not been compared with real hardware.",
  "Only the IP rules are listed. Access and routing rules count in what reaches what, but are not shown.",
  "Whether a rule is needed for the business, and whether a change was approved, is for the reviewer to say.",
  "Inspection, such as antivirus or intrusion prevention, may end a connection that is listed as allowed.",
];

/** What a review could not judge. */
export function limitsOf(review: Omit<Review, "notJudged">, policy: Policy): string[] {
  const { rules, findings, internet, matrix, standingRules, changes, usage } = review;
  const { unknown, unknownProperties } = policy.understood();
  const types = Object.entries(unknown).map(([type, count]) => `${type} (${count})`);
  const conditions = Map.groupBy(
    rules.flatMap(({ name, index, dependsOn }) =>
      dependsOn.map((subject) => ({ subject, rule: `${name} (${index})` })),
    ),
    ({ subject }) => subject,
  );
  const undecided = findings.filter(({ kind }) => kind === "undecided").length;
  const unchecked = standingRules.filter(({ status }) => status === "unknown").length;
  const unknownEffects = changes.versions.filter(({ traffic }) => !traffic).length;
  const startsLate = changes.recordedFrom !== null && (changes.since ?? "") < changes.recordedFrom;
  const limits = [
    ...[...conditions].map(
      ([subject, alike]) => `It depends on ${subject}: ${alike.map(({ rule }) => rule).join(", ")}.`,
    ),
    ...matrix.dependsOn.map((subject) => !conditions.has(subject) && `What reaches what depends on ${subject}.`),
    types.length > 0 && `Objects of these types are not understood: ${types.join(", ")}.`,
    unknownProperties.length > 0 && `These properties are not understood: ${unknownProperties.join(", ")}.`,
    undecided > 0 && `For ${counted(undecided, "rule")}, the search for a packet that gets there was given up.`,
    !internet.complete && "What the internet can reach is too much to work out in full, so there may be more.",
    !matrix.complete && "The matrix is too large to work out in full, so a cell may lack rules.",
    unchecked > 0 && `${counted(unchecked, "standing rule")} could not be checked.`,
    changes.recordedFrom === null && "No history of changes is on record for this configuration.",
    startsLate && `No change from before ${changes.recordedFrom?.slice(0, 10)} is on record.`,
    changes.recordedFrom !== null &&
      "A change that was made elsewhere, and undone before the next backup, is not on record.",
    unknownEffects > 0 && `For ${counted(unknownEffects, "change")}, the effect on traffic is not known.`,
    !usage && "No log was read, so nothing is said of which rules are in use.",
    usage?.isUndated && UNDATED_FILE,
    usage?.unknownBefore &&
      `No rule is called unused, since the history does not say what was changed up to ${usage.unknownBefore.slice(0, 10)}.`,
    usage &&
      usage.agreement.disagreed > 0 &&
      `For ${counted(usage.agreement.disagreed, "logged decision")}, the model says otherwise than the firewall did.`,
  ];
  return [...limits.flatMap((limit) => limit || []), ...ALWAYS];
}
