import type { Work } from "../host.ts";
import { runIntent } from "./intent.ts";
import { onePlace } from "./publish.ts";

export const retire: Work = (invocation, host) =>
  runIntent(invocation, host, { kind: "retire", host: onePlace(invocation.operands[0] ?? "") });
