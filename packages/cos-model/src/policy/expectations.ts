import type { Flow, Trace, TraceOptions } from "./types.ts";

/** With a question mark, an unknown verdict will do if it is otherwise that one. */
export type Expectation = "allow" | "deny" | "allow?" | "deny?";

/** A flow, with the verdict that it should get and the line of the file that says so. */
export interface ExpectedFlow {
  flow: Flow;
  expected?: Expectation;
  line?: number;
}

/** What must be denied must stay denied, so it is judged at all times from now on. */
export function timesOf(expected: Expectation | undefined): TraceOptions {
  return { fromNowOn: expected === "deny" || expected === "deny?" };
}

export function isAsExpected({ verdict, otherwise }: Trace, expected: Expectation): boolean {
  return expected === verdict || expected === `${otherwise ?? verdict}?`;
}
