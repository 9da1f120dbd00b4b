import { counted } from "@pi-clavister/cos-client/core";
import type { Ending } from "./host.ts";

const MAX_REASON_LENGTH = 160;

function attentionFor({ failure, verdict, attention, headline }: Ending): string | undefined {
  if (!failure) return attention ?? (verdict && (headline || verdict));
  const reason = failure.reason.replaceAll("\n", " ");
  const shown = reason.length > MAX_REASON_LENGTH ? `${reason.slice(0, MAX_REASON_LENGTH).toWellFormed()}…` : reason;
  return `${failure.outcome} (${failure.code}): ${shown}`;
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
