import {
  type Flow,
  type FlowSet,
  type FollowedPath,
  followPath,
  formatFlow,
  formatPath,
  parseTraffic,
  shorten,
} from "@pi-clavister/cos-client";
import { type Invocation, UsageError } from "../definition.ts";
import type { Job, Output, Verdict, Work } from "../host.ts";
import { parsed } from "./flows.ts";
import { parseAt } from "./times.ts";

type Hop = FollowedPath["hops"][number];

const VERBS: Record<string, string> = { allow: "allows", deny: "denies" };
const UNREAD_SHOWN = 5;

function packetOf({ operands, options }: Invocation): Flow | FlowSet {
  const other = ["file", "from", "pending"].find((option) => option in options);
  if (other) throw new UsageError(`--path follows one packet through the firewalls as they are. Leave out --${other}.`);
  return parsed(() => parseTraffic([...operands, ...(options.in ? ["--in", options.in] : [])].join(" ")));
}

function describeHop({ firewall, verdict, rule, path, cause, link, isLinkDown }: Hop): string {
  const by = cause === "rule" ? (rule ?? (path && formatPath(path))) : undefined;
  const way = link ? `${link}${isLinkDown ? " (down)" : ""} → ` : "";
  return `${way}${firewall} ${VERBS[verdict] ?? "may allow"} (${by ?? cause})`;
}

function describePath(flow: Flow | FlowSet, { verdict, hops, reason, notes }: FollowedPath): string[] {
  return [
    `${formatFlow(flow)}: ${verdict}`,
    ...(hops.length > 0 ? [hops.map(describeHop).join(" → ")] : []),
    reason,
    ...hops.flatMap(({ firewall, translation }) =>
      translation ? `Translation on ${firewall}: ${translation.text}` : [],
    ),
    ...notes,
  ];
}

export const path: Work = (invocation, host): Job => {
  const { options } = invocation;
  const flow = packetOf(invocation);
  const at = options.at === undefined ? undefined : parseAt(options.at);
  const alone = async (output: Output): Promise<Verdict> => {
    const fleet = await host.fleet();
    const first = options.firewall === undefined ? [] : [await fleet.get(options.firewall)];
    const targets = [...first, ...(await fleet.all(options.tag)).filter(({ name }) => name !== options.firewall)];
    const { alert, ...answer } = await followPath(fleet, targets, flow, {
      start: options.firewall,
      at,
      signal: host.signal,
      actor: host.actor,
      onProgress: (read) => host.fleetView?.progress(`${read} of ${targets.length} read.`),
    });
    const unread = answer.unread.map(
      ({ firewall, code, reason }) => `${firewall} could not be read (${code}): ${reason}`,
    );
    const notes = [...shorten(unread, { full: "full" in options, length: UNREAD_SHOWN }), ...answer.warnings];
    const warnings = alert ? [alert, ...answer.warnings] : answer.warnings;
    Object.assign(output.json, {
      firewall: answer.hops[0]?.firewall ?? null,
      flow: formatFlow(flow),
      ...answer,
      warnings,
    });
    output.write({ alert, output: describePath(flow, answer).join("\n"), notes });
    return undefined;
  };
  return { alone };
};
