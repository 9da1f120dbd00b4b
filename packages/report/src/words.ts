import { type Resolved, type ReviewedRule, WHY_NOT_JUDGED } from "@pi-clavister/cos-client";

/** A control character could hide text, or turn what follows around. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "\ufffd");
}

export function figure(count: number): string {
  return count.toLocaleString("en-US");
}

/** Such as `2027-01-31 09:30 UTC`. A report is read in other places than where it was made. */
export function utc(time: string): string {
  return `${time.slice(0, 16).replace("T", " ")} UTC`;
}

export function itemsOf({ values, dependsOn }: Resolved): string[] {
  return [...(values ? values.split(",") : []), ...dependsOn];
}

/** For a rule without a hit in the log. */
export function describeNoHit({ notJudged }: ReviewedRule): string {
  return notJudged ? WHY_NOT_JUDGED[notJudged] : "unused";
}
