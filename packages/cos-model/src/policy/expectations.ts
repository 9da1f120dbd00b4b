import { splitScript } from "@pi-clavister/cos-cli-framing/syntax";
import { parseAddress } from "../sets/addresses.ts";
import { ModelError } from "../tree/tree.ts";
import { addressOf, formatFlow, parsePort, splitPort } from "./flow.ts";
import { parseTraffic } from "./reach/notation.ts";
import type { Flow, FlowSet, Trace, TraceOptions } from "./types.ts";

/** With a question mark, an unknown verdict will do if it is otherwise that one. */
export type Expectation = "allow" | "deny" | "allow?" | "deny?";

/** A flow, with the verdict that it should get and the line of the file that says so. */
export interface ExpectedFlow {
  flow: Flow | FlowSet;
  expected?: Expectation;
  line?: number;
  /** Where an allowed flow must end up. */
  endsAt?: End;
}

export interface End {
  address: string;
  port?: number;
}

/** What must be denied must stay denied, so it is judged at all times from now on. */
export function timesOf(expected: Expectation | undefined): TraceOptions {
  return { fromNowOn: expected === "deny" || expected === "deny?" };
}

/** Why a trace is not as expected. Undefined if it is. */
export function findMiss(
  trace: Trace,
  { flow, expected = "allow", endsAt }: ExpectedFlow & { flow: Flow },
): string | undefined {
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

/** `172.16.0.10`, `web:443` or `[2001:db8::10]:443`. */
export function parseEnd(text: string): End {
  const [address, port] = splitPort(text);
  return {
    address: parseAddress(address) === undefined && /^\D[^:]*$/.test(address) ? address : addressOf(address),
    ...(port !== undefined && { port: parsePort(port) }),
  };
}

/** One line of a flows file. */
export function parseExpected(text: string): ExpectedFlow {
  const [, word, rest = ""] = /^(?:((?:allow|deny)\??)\s+)?(.*?)(?:\s+#.*)?$/is.exec(text) ?? [];
  const [flow = "", end] = rest.split(/\s*(?:=>|⇒)\s*/, 2);
  const expected = word?.toLowerCase() as Expectation | undefined;
  if (end === undefined) return { flow: parseTraffic(flow), expected };
  if (expected?.startsWith("deny")) throw new ModelError("Only an allow line can say where it ends up.");
  return { flow: parseTraffic(flow), expected: expected ?? "allow", endsAt: parseEnd(end) };
}

export function formatExpected({ flow, expected = "allow", endsAt }: ExpectedFlow): string {
  const { address = "", port } = endsAt ?? {};
  const end = port === undefined ? address : `${address.includes(":") ? `[${address}]` : address}:${port}`;
  return `${expected} ${formatFlow(flow)}${end && ` => ${end}`}`;
}

/** A flows file: one flow on each line. Each line of `standing` rules needs a verdict, and `deny?` is none. */
export function parseFlows(text: string, { standing = false }: { standing?: boolean } = {}): ExpectedFlow[] {
  const lines = splitScript(text);
  if (lines.length === 0)
    throw new ModelError("It has no flow. Write one on each line, as in: deny internet any tcp/3389");
  return lines.map(({ number, command }) => {
    try {
      const flow = parseExpected(command);
      if (standing && !flow.expected) throw new ModelError("Start it with allow or deny.");
      if (standing && flow.expected === "deny?")
        throw new ModelError("A standing rule must hold under every condition. Write deny, not deny?.");
      return { ...flow, line: number };
    } catch (error) {
      throw error instanceof ModelError ? new ModelError(error.message, number) : error;
    }
  });
}
