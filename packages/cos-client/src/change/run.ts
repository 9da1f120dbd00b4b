// What the firewalls of one invocation have in common.
import { randomUUID } from "node:crypto";
import { Secret } from "@pi-clavister/cos-model";
import type { KeyRun } from "../safety/key-run.ts";
import type { Blocker } from "./blockers.ts";
import { keysUnder, type ScriptKey } from "./script-keys.ts";

const RUNS = new WeakMap<KeyRun, { id: string; keys: Map<string, (Secret | symbol)[]> }>();

function stateOf(run: KeyRun): NonNullable<ReturnType<typeof RUNS.get>> {
  const state = RUNS.get(run) ?? { id: randomUUID(), keys: new Map() };
  RUNS.set(run, state);
  return state;
}

export function idOf(run: KeyRun): string {
  return stateOf(run).id;
}

export function noteKeys(run: KeyRun, scriptKeys: ScriptKey[]): void {
  const { keys } = stateOf(run);
  for (const key of scriptKeys) keys.set(key.offer.name, [...(keys.get(key.offer.name) ?? []), ...keysUnder(key)]);
}

export function findTwoKeys(run: KeyRun): Blocker[] {
  return [...stateOf(run).keys].flatMap(([name, [first, ...others]]): Blocker[] =>
    others.every((other) => first instanceof Secret && first.equals(other)) ? [] : [{ kind: "two-keys", name }],
  );
}
