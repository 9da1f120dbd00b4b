import { type Resolved, type Review, type ReviewedRule, WHY_NOT_JUDGED } from "@pi-clavister/cos-client";

export function figure(count: number): string {
  return count.toLocaleString("en-US");
}

/** Such as `2027-01-31 09:30 UTC`. A report is read in other places than where it was made. */
export function utc(time: string): string {
  return `${time.slice(0, 16).replace("T", " ")} UTC`;
}

export function split(list: string): string[] {
  return list ? list.split(",") : [];
}

export function itemsOf({ values, possible, dependsOn }: Resolved): string[] {
  return [...split(values), ...split(possible).map((item) => `perhaps ${item}`), ...dependsOn];
}

/** Whether resolving it has told more than its name. */
export function tellsMore({ name, values }: Resolved): boolean {
  return values !== name;
}

/** For a rule without a hit in the log. */
export function describeNoHit({ notJudged }: ReviewedRule): string {
  return notJudged ? WHY_NOT_JUDGED[notJudged] : "unused";
}

/** From when the changes are listed. The record may begin later than was asked for. */
export function startOf({ since, recordedFrom }: Review["changes"]): string | null {
  return recordedFrom && since && since > recordedFrom ? since : recordedFrom;
}
