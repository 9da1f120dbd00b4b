import { parsePlaces, parseServiceList } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Work } from "../host.ts";
import { parsed } from "./flows.ts";
import { runIntent } from "./intent.ts";

export function onePlace(text: string): string {
  const [place, another] = parsed(() => parsePlaces(text));
  if (place === undefined || another !== undefined) throw new UsageError("give one address or name, and not a list.");
  return place;
}

export const publish: Work = (invocation, host) => {
  const [server = "", service = ""] = invocation.operands;
  const { as, address, source } = invocation.options;
  return runIntent(invocation, host, {
    kind: "publish",
    host: onePlace(server),
    services: parsed(() => parseServiceList(service)),
    as: as === undefined ? undefined : parsed(() => parseServiceList(as)),
    address: address === undefined ? undefined : onePlace(address),
    sources: source === undefined ? undefined : parsed(() => parsePlaces(source)),
  });
};
