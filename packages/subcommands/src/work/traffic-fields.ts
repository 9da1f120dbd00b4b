import type { TrafficComparison } from "@pi-clavister/cos-client";

/** The JSON of the Traffic section. Each field is null where the change could not be read. */
export function trafficFields(traffic: TrafficComparison | undefined): Record<string, unknown> {
  const { opens, closes, redirects, treats, links, unknown, risks, complete } = traffic ?? {};
  const fields = {
    opens,
    closes,
    redirects,
    treats,
    links,
    unknownTraffic: unknown,
    trafficComplete: complete,
    risks: risks?.map(({ text }) => text),
    loginRisks: risks?.flatMap(({ kind, text }) => (kind === "login" ? text : [])),
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, value ?? null]));
}
