// Follows one flow through a row of configurations.

import type { Change } from "../compare/changes.ts";
import { pathOf } from "../policy/mention.ts";
import type { Policy } from "../policy/policy.ts";
import { attempt } from "../policy/reach/lines.ts";
import { placeCalled, servicesCalled } from "../policy/reach/names.ts";
import { toFlowSet } from "../policy/reach/notation.ts";
import { checkStandingRules } from "../policy/reach/standing.ts";
import { References } from "../policy/references.ts";
import type { Both } from "../policy/traffic/both.ts";
import { both } from "../policy/traffic/both.ts";
import type { Flow, FlowSet, Trace } from "../policy/types.ts";
import { formatNetworks } from "../sets/addresses.ts";
import { formatServices } from "../sets/services.ts";
import type { ObjectPath } from "../tree/path.ts";
import { formatPath, identityOf, lastStep } from "../tree/path.ts";
import { ModelError, nameOf } from "../tree/tree.ts";

export interface Flip {
  from: Trace["verdict"];
  to: Trace["verdict"];
  /** The changes that did it, as far as they can be told from the rest. */
  causes: Change[];
}

/** What a flow's names stood for when they were last seen. A host keeps its address in a version that lacks its name. */
export class FlowFollower {
  readonly #flow: FlowSet;
  readonly #lastSeen = new Map<string, string[]>();

  constructor(flow: Flow | FlowSet) {
    this.#flow = toFlowSet(flow);
  }

  /** The flow in this configuration's terms, or why it cannot be put so. */
  flowIn({ model }: Policy): FlowSet | ModelError {
    const failures: ModelError[] = [];
    const spell = (field: string, items: string[], literalsOf: (item: string) => string[]): string[] =>
      items.flatMap((item) => {
        const literals = attempt(() => literalsOf(item));
        if (!(literals instanceof ModelError)) {
          if (literals.length > 0) this.#lastSeen.set(`${field} ${item}`, literals);
          return item;
        }
        const known = this.#lastSeen.get(`${field} ${item}`);
        if (!known) failures.push(literals);
        return known ?? [];
      });
    const addresses = (item: string): string[] => formatNetworks(placeCalled(model, item).addresses);
    const { sources, destinations, services } = this.#flow;
    const flow = {
      ...this.#flow,
      sources: spell("place", sources, addresses),
      destinations: spell("place", destinations, addresses),
      services: spell("service", services, (item) =>
        servicesCalled(model, item).flatMap((part) => formatServices(part.services)),
      ),
    };
    return failures[0] ?? flow;
  }

  /** Undefined if the change did nothing to the flow. An error if a name has not been seen yet. */
  flipBetween(policies: Both<Policy>, changes: Change[]): Flip | ModelError | undefined {
    this.flowIn(policies[0]);
    const [current, old] = [this.flowIn(policies[1]), this.flowIn(policies[0])];
    if (current instanceof ModelError) return current;
    if (old instanceof ModelError) return old;
    const traces = both([old, current], (flow, side) => attempt(() => policies[side].trace(flow)));
    const [from, to] = both(traces, (trace) => (trace instanceof ModelError ? "unknown" : trace.verdict));
    if (from === to && (from !== "partly" || !movesAnyPacket(policies, current))) return undefined;
    const paths = both(traces, (trace) =>
      trace instanceof ModelError ? [] : [trace, ...(trace.examples ?? [])].flatMap(({ path }) => (path ? [path] : [])),
    );
    const involved = new Set(policies.flatMap((policy, side) => objectsBehind(policy, paths[side] ?? [])));
    const causes = changes.filter(({ path }) => involved.has(identityOf(path)));
    return { from, to, causes: causes.length > 0 ? causes : changes };
  }
}

/** A set may be partly allowed on both sides, in other parts. */
function movesAnyPacket([before, after]: Both<Policy>, flow: FlowSet): boolean {
  const lines = (["allow", "deny"] as const).map((expected) => ({ flow, expected }));
  return checkStandingRules(before.configuration, after.configuration, lines).breaches.some(({ packet }) => packet);
}

/** The rules at these paths, their folders, and all that they name. */
function objectsBehind({ model: { catalogue } }: Policy, paths: ObjectPath[]): string[] {
  const wanted = new Set(paths.map(formatPath));
  const names = new Set(paths.map((path) => lastStep(path).name));
  const found = new Set(
    catalogue.entries.filter((entry) => names.has(nameOf(entry.object)) && wanted.has(formatPath(pathOf(entry)))),
  );
  const named = Map.groupBy(new References(catalogue).all, ({ from }) => from);
  for (const entry of found)
    for (const other of [entry.parent, ...(named.get(entry) ?? []).map(({ to }) => to)]) if (other) found.add(other);
  return [...found].map((entry) => identityOf(pathOf(entry)));
}
