import { counted } from "@pi-clavister/cos-client/core";
import type { Ending } from "./host.ts";

const MAX_REASON_LENGTH = 160;

function attentionFor({ failure, verdict, headline }: Ending): string | undefined {
  if (!failure) return verdict && (headline || verdict);
  const [sentence = ""] = failure.reason
    .split(/(?<=\.) (?=[A-Z])/, failure.details.commit ? 2 : 1)
    .join(" ")
    .split("\n");
  return `${failure.outcome} (${failure.code}): ${sentence.slice(0, MAX_REASON_LENGTH)}`;
}

/** One line for each firewall that needs attention, and counts for the rest. */
export function summarise(endings: Ending[]): string {
  const { attention = [], fine = [] } = Object.groupBy(endings, (ending) =>
    attentionFor(ending) ? "attention" : "fine",
  );
  const counts = [...Map.groupBy(fine, ({ status }) => status ?? "ok")].map(
    ([status, { length }]) => `${length} ${status}`,
  );
  const total = [
    ...counts,
    ...(attention.length > 0 ? [`${attention.length} need${attention.length === 1 ? "s" : ""} attention:`] : []),
  ];
  const lines = attention
    .sort((a, b) => a.firewall.localeCompare(b.firewall, "en", { numeric: true }))
    .map((ending) => `  ${ending.firewall}: ${attentionFor(ending)}`);
  return [`${counted(endings.length, "firewall")}: ${total.join(", ")}`, ...lines].join("\n");
}
