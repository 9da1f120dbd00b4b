import { findReach, parseFlowSet, type Reached, shorten } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";
import { parsed } from "./flows.ts";
import { onConfiguration, writeAnswer } from "./source.ts";

/** A longer cell does not widen its column. */
const WIDEST_COLUMN = 44;
const MOST_LINES = 60;

function formatRows(rows: Reached[]): string[] {
  const cells = rows.map(({ words: { to, target, by } }) => [to, target && `⇒ ${target}`, by]);
  const [first = 0, second = 0] = [0, 1].map((column) =>
    cells.reduce(
      (widest, { [column]: { length } = "" }) => (length > WIDEST_COLUMN ? widest : Math.max(widest, length)),
      0,
    ),
  );
  return cells.map(([to = "", target = "", by]) => {
    const left =
      second > 0 || target ? `${to.padEnd(first)}  ${target}`.trimEnd().padEnd(first + second + 2) : to.padEnd(first);
    return `${left}  ${by}`;
  });
}

export const reach: Work = (invocation, host) => {
  const { operands, options } = invocation;
  const [source, destination = "word:any", service = "word:any"] = operands;
  const flow = parsed(() =>
    parseFlowSet([source, destination, service, ...(options.in ? ["--in", options.in] : [])].join(" ")),
  );
  const { from } = options;
  return onConfiguration(invocation, host, [from], async (firewall, output) => {
    const answer = await findReach(firewall, flow, {
      from,
      pending: "pending" in options,
      signal: host.signal,
      actor: host.actor,
    });
    Object.assign(output.json, {
      reach: answer.reach.map(({ words: _, ...fields }) => fields),
      complete: answer.complete,
    });
    const { ruled = [], own = [] } = Object.groupBy(answer.reach, (row) => (row.own ? "own" : "ruled"));
    // Each list is shortened by itself, so that many rules cannot hide open management.
    const lines = [ruled, own].flatMap((rows) =>
      shorten(formatRows(rows), { full: "full" in options, length: MOST_LINES }),
    );
    if (!answer.complete)
      lines.push("unknown: the work budget ran out, so there may be more. Ask about fewer addresses.");
    writeAnswer(output, answer, lines.length > 0 ? lines : [`Nothing of that is allowed in ${answer.from}.`]);
    return answer.complete ? undefined : "found";
  });
};
