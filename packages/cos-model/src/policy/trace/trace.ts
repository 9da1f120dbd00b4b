import { formatAddress, formatNetworks, parseAddress } from "../../sets/addresses.ts";
import type { Point } from "../../sets/ranges.ts";
import { ECHO_REQUEST, ECHO_REQUEST_IPV6, PROTOCOLS, servicePoint } from "../../sets/services.ts";
import { ModelError, nameOf } from "../../tree/tree.ts";
import { formatFlow, parseFlow } from "../flow.ts";
import { mentionRule, pathOf } from "../mention.ts";
import type { Model } from "../model/model.ts";
import { ALLOW, DENY, EITHER, verdictOf } from "../model/outcomes.ts";
import { interfacesOf } from "../model/route-sources.ts";
import { momentOf, type Period, periodsOf } from "../model/schedules.ts";
import { DESTINATION, IN, OUT, SOURCE_PORT } from "../space/boxes.ts";
import type { Flow, Trace, TracedRoute, TraceOptions } from "../types.ts";
import { oneLine, quoted, sentence, someOf } from "../words.ts";
import { explainDoubt, explainVerdict } from "./explain.ts";
import { type Journey, judge, outcomesOf, type Question, usualJourney } from "./judge.ts";
import { findNearMisses } from "./near-misses.ts";
import { findPublished } from "./published.ts";
import { type Ending, endingOf, profilesOf } from "./translation.ts";

export function traceFlow(model: Model, given: Flow, { nearMisses = 0, at, fromNowOn }: TraceOptions): Trace {
  // A flow that a program built gets the same checks as one that was typed.
  const text = formatFlow({ ...given, inInterface: undefined });
  const flow = parseFlow(text);
  const source = parseAddress(flow.source) as Point;
  const named = given.inInterface === undefined ? undefined : interfaceCalled(model, given.inInterface);
  const asked: Question = {
    arrival: named === undefined ? undefined : model.numbers.find(named),
    source,
    destination: parseAddress(flow.destination) as Point,
    service: serviceOf(flow, typeof source === "bigint"),
    sourcePort: flow.port === undefined ? 0 : flow.sourcePort,
    moment: at ? momentOf(at, true) : model.now,
  };
  const period = fromNowOn && !at ? mostOpenPeriod(model, asked) : undefined;
  const question = period ? { ...asked, moment: period } : asked;
  const journeys = judge(model, question);
  const first = journeys[0] as Journey;
  const outcomes = outcomesOf(journeys);
  const { cause, clause, entry, otherwise } =
    outcomes === EITHER ? explainDoubt(model, question, journeys) : explainVerdict(model, question, journeys, outcomes);
  const interfaceOn = (axis: typeof IN | typeof OUT): string | null => {
    const number = first.scan.packet[axis];
    return (journeys.every(({ scan }) => scan.packet[axis] === number) && model.numbers.names[Number(number)]) || null;
  };
  const trace: Trace = {
    verdict: verdictOf(outcomes),
    ...(otherwise && { otherwise }),
    ...(entry && { path: pathOf(entry) }),
    rule: (entry && nameOf(entry.object)) ?? null,
    ...(entry?.index !== undefined && { index: entry.index }),
    cause,
    reason: sentence(period?.words ? `${clause}, ${period.words}` : clause),
    inInterface: named ?? interfaceOn(IN),
    outInterface: interfaceOn(OUT),
    leavesBy: null,
    nearMisses: [],
  };
  const route = trace.outInterface === null ? undefined : routeTo(model, first, trace.outInterface);
  if (route) trace.route = route;
  const endings = outcomes === ALLOW ? journeys.map((journey) => endingOf(model, journey)) : [];
  const translation = agreedTranslation(endings, journeys);
  if (translation) trace.translation = translation;
  const exits = new Set(endings.map(({ exit }) => exit));
  if (exits.size === 1) trace.leavesBy = model.numbers.names[[...exits][0] ?? -1] ?? null;
  const ends = new Set(endings.map(({ address }) => address));
  const [end] = ends;
  if (ends.size === 1 && end !== undefined) trace.endsUpAt = formatAddress(end);
  if (entry?.object.properties.LogEnabled === "False") trace.isUnlogged = true;
  const sat =
    outcomes === DENY && first.admission !== DENY && first.scan.hits.find(({ rule }) => rule.action === "translate");
  if (sat && !first.scan.decider?.builtIn) trace.incompleteSat = mentionRule(sat.rule.entry);
  const published =
    outcomes === ALLOW ? [] : findPublished(model, fromNowOn && !at ? { ...question, moment: undefined } : question);
  if (published.length > 0) trace.published = published;
  const inspection = outcomes === ALLOW && entry ? profilesOf(entry) : [];
  if (inspection.length > 0) trace.inspection = inspection;
  if (nearMisses > 0 && first.admission !== DENY) {
    trace.nearMisses = findNearMisses(
      model,
      first.scan,
      text.slice(text.lastIndexOf(" ") + 1),
      nearMisses,
      question.moment,
    );
  }
  if (outcomes === EITHER && typeof flow.protocol === "string") trace.ask = pingFor(flow, trace.inInterface);
  return trace;
}

/** The first period from now on in which the flow is allowed, or else usually allowed, or else may be. */
function mostOpenPeriod(model: Model, question: Question): Period | undefined {
  if (!model.now || !model.hasSchedules) return undefined;
  const hits = judge(model, { ...question, moment: undefined }).flatMap(({ scan }) => scan.hits);
  const timed = [...hits, ...model.routingRules].flatMap(({ rule }) => rule.timed?.schedule ?? []);
  const judged = periodsOf(timed, model.now).map((moment) => {
    const journeys = judge(model, { ...question, moment });
    const usual = usualJourney(model, { ...question, moment }, journeys[0] as Journey);
    return { moment, outcomes: outcomesOf(journeys), usually: usual.outcomes };
  });
  const found =
    judged.find(({ outcomes }) => outcomes === ALLOW) ??
    judged.find(({ usually }) => usually === ALLOW) ??
    judged.find(({ outcomes }) => outcomes === EITHER);
  return found?.moment;
}

function serviceOf({ protocol, port = 0, message }: Flow, isIPv6: boolean): number {
  if (message !== undefined) return servicePoint(Number(protocol), message);
  if (protocol === "icmp") return isIPv6 ? ECHO_REQUEST_IPV6 : ECHO_REQUEST;
  if (protocol === PROTOCOLS.icmp) return ECHO_REQUEST;
  if (protocol === PROTOCOLS.icmpv6) return ECHO_REQUEST_IPV6;
  return servicePoint(typeof protocol === "number" ? protocol : PROTOCOLS[protocol], port);
}

/** The configuration's own spelling of the name. */
export function interfaceCalled({ routing, numbers, catalogue }: Model, typed: string): string {
  if (routing.interfaces.has(numbers.find(typed))) return typed;
  const real = [...routing.interfaces].map((number) => numbers.names[number] as string);
  const candidates = routing.isPartial ? numbers.names : real;
  const name = candidates.includes(typed)
    ? typed
    : candidates.find((each) => each.toLowerCase() === typed.toLowerCase());
  if (name) return name;
  const entry = catalogue.find("interface", typed);
  if (routing.isPartial && typed !== "any" && entry?.object.type !== "InterfaceGroup") return typed;
  const problem =
    entry && interfacesOf(catalogue).includes(entry) ? "is disabled" : "is not one interface of this firewall";
  throw new ModelError(oneLine(`${quoted(typed)} ${problem}. Give --in one of ${someOf(real.toSorted(), 20)}.`));
}

function routeTo({ resolver }: Model, { lookup, scan }: Journey, exit: string): TracedRoute | undefined {
  const { route } = lookup.table.lookUp(scan.packet[DESTINATION]);
  if (!route) return undefined;
  const gateway = route.gateway && (formatNetworks(resolver.addresses(route.gateway).sure)[0] ?? route.gateway);
  return {
    network: formatNetworks(route.network).join(),
    interface: exit,
    ...(gateway && { gateway }),
    metric: route.metric,
  };
}

function agreedTranslation(endings: Ending[], journeys: Journey[]): Trace["translation"] {
  const [first, ...others] = endings.map(({ translation }) => translation);
  if (others.every((other) => other?.text === first?.text)) return first;
  const isOnePort = journeys.every(({ scan }) => scan.packet[SOURCE_PORT] === journeys[0]?.scan.packet[SOURCE_PORT]);
  return {
    text: `${first?.text ?? "None."} It may differ ${isOnePort ? "on another route" : "from another source port"}.`,
  };
}

function pingFor({ source, destination, protocol, port }: Flow, arrival: string | null): string {
  const srcif = arrival !== null && /^\w[\w.-]*$/.test(arrival) ? arrival : "<interface>";
  const service = port === undefined ? "" : ` -${protocol} -port=${port}`;
  return `ping ${destination} -srcif=${srcif} -srcip=${source}${service} -verbose`;
}
