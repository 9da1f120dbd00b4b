import { addressOf, parsePort, splitPort } from "./flow.ts";
import type { Flow, Trace, TraceOptions } from "./types.ts";

/** With a question mark, an unknown verdict will do if it is otherwise that one. */
export type Expectation = "allow" | "deny" | "allow?" | "deny?";

/** A flow, with the verdict that it should get and the line of the file that says so. */
export interface ExpectedFlow {
  flow: Flow;
  expected?: Expectation;
  line?: number;
  /** Where an allowed flow must end up. */
  endsAt?: { address: string; port?: number };
}

/** What must be denied must stay denied, so it is judged at all times from now on. */
export function timesOf(expected: Expectation | undefined): TraceOptions {
  return { fromNowOn: expected === "deny" || expected === "deny?" };
}

/** Why a trace is not as expected. Undefined if it is. */
export function findMiss(trace: Trace, { flow, expected = "allow", endsAt }: ExpectedFlow): string | undefined {
  const meets = ({ verdict, otherwise }: Pick<Trace, "verdict" | "otherwise">): boolean =>
    expected === verdict || expected === `${otherwise ?? verdict}?`;
  // The internet sends a leased line nothing but packets for its lease, so "otherwise" proves nothing about those.
  const isForLease = trace.cause === "dynamic-address" && trace.inInterface === trace.outInterface;
  if (!meets(trace) || (isForLease && expected === "deny?")) return trace.reason;
  const way = expected.startsWith("deny") ? trace.published?.find((each) => !meets(each)) : undefined;
  if (way) return `${way.flow} ${way.verdict === "allow" ? "ends" : "may end"} up there, by ${way.rule}.`;
  if (!endsAt) return undefined;
  const { endsUpAt } = trace;
  if (endsUpAt === undefined) return `Where it ends up cannot be told. ${trace.translation?.text ?? trace.reason}`;
  const port = trace.translation?.port ?? flow.port;
  const isThere = endsUpAt === endsAt.address && (endsAt.port ?? port) === port;
  return isThere ? undefined : `It ends up at ${endsUpAt}${port === undefined ? "" : ` port ${port}`}.`;
}

/** `172.16.0.10`, `172.16.0.10:443` or `[2001:db8::10]:443`. */
export function parseEnd(text: string): NonNullable<ExpectedFlow["endsAt"]> {
  const [address, port] = splitPort(text);
  return { address: addressOf(address), ...(port !== undefined && { port: parsePort(port) }) };
}
