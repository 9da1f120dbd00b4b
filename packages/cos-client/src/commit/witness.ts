import { createHash } from "node:crypto";
import type { Operation } from "../operation.ts";
import type { CommandRequest } from "../plan.ts";

/** One changed object, as it looked before `activate`. If it looks different later, the change is no longer there. */
export interface Witness {
  /** Its type and path, from the pending list. */
  label: string;
  request: CommandRequest;
  /** Null for an object that was deleted. */
  digest: string | null;
}

const MAX_WITNESSES = 3;
const ROW = /^([-+*!o]) (\w+)(?: (\S+))?$/;
/** Only plain names are typed back to the firewall. */
const PATH_STEP = /^(?:(\d+)(?:\((\w[\w.-]*)\))?|(\w[\w.-]*))$/;
const RULE_TYPE = /(?:Policy|^IPRule|^GotoRule|^ReturnRule|^IPRuleFolder)$/;
/** The pending list gives a path of names, and `cc` needs the type of each. */
const PARENT_TYPES: Record<string, string[]> = {
  Route: ["RoutingTable"],
  User: ["LocalUserDatabase"],
  OSPFArea: ["OSPFProcess"],
  OSPFInterface: ["OSPFProcess", "OSPFArea"],
};
const PROPERTY_ROW = /^\s*\w+:\s|\bdisabled\b/i;
/** What an activation may change by itself. */
const VOLATILE_ROW = /^\s*(?:Index|Active\w*):|\sRead-only$/;

function requestFor(type: string, path: string, indexesMayShift: boolean): CommandRequest | undefined {
  const steps = path.split("/").flatMap((step) => (step ? [PATH_STEP.exec(step)] : []));
  const names = steps.map((step) => step?.[3] ?? (indexesMayShift ? step?.[2] : step?.[1]));
  if (names.includes(undefined)) return undefined;
  const parents = RULE_TYPE.test(type)
    ? steps.slice(0, -1).map((step) => (step?.[1] ? "IPRuleFolder" : "IPRuleSet"))
    : (PARENT_TYPES[type] ?? []);
  return {
    command: `show ${type} ${names.slice(parents.length).join("/")}`.trimEnd(),
    context: parents.map((parent, depth) => `${parent} ${names[depth]}`).join(" > "),
  };
}

/** A digest, because the record is a file and the values may be secrets. Null if there is no such object. */
async function lookAt(operation: Operation, request: CommandRequest): Promise<string | null> {
  const lines = (await operation.read(request))?.split("\n") ?? [];
  const rows = lines.filter((line) => PROPERTY_ROW.test(line) && !VOLATILE_ROW.test(line));
  if (rows.length === 0) return null;
  return createHash("sha256").update(rows.join("\n").replace(/ +/g, " ")).digest("base64");
}

/** A few of the pending objects, spread over the list. A rollback undoes all of them, so one would show it. */
export async function chooseWitnesses(operation: Operation, pending: string[]): Promise<Witness[]> {
  const indexesMayShift = pending.some((row) => row.startsWith("-"));
  const candidates = pending.flatMap((row) => {
    const [, flag, type, path = ""] = ROW.exec(row) ?? [];
    const request = type && requestFor(type, path, indexesMayShift);
    return request ? [{ label: `${type} ${path}`.trimEnd(), request, deleted: flag === "-" }] : [];
  });
  const stride = Math.ceil(candidates.length / MAX_WITNESSES);
  const witnesses: Witness[] = [];
  for (const { label, request, deleted } of candidates.filter((_, index) => index % stride === 0)) {
    const digest = await lookAt(operation, request);
    // A deleted object that is still shown, or another that cannot be shown, would prove nothing later.
    if (deleted === (digest === null)) witnesses.push({ label, request, digest });
  }
  return witnesses;
}

/** The label of the first witness that no longer holds what was activated. */
export async function findUndone(operation: Operation, witnesses: Witness[]): Promise<string | undefined> {
  for (const { label, request, digest } of witnesses) {
    if ((await lookAt(operation, request)) !== digest) return label;
  }
  return undefined;
}
