// `activate` applies every administrator's edits, so a change is all or nothing only if it starts from none.
import { type Change, type Configuration, compareConfigurations, isPerNode } from "@pi-clavister/cos-model";
import { readStamps } from "../commit/evidence.ts";
import type { Transaction } from "../connection/transaction.ts";
import { type Current, fetchCurrent } from "../reading/load.ts";
import { readPending } from "../reading/pending/list.ts";
import { toFault } from "../safety/explain.ts";
import { type Blocker, refuse, toBlocker } from "./blockers.ts";
import { rowsOf, withdraw } from "./withdraw.ts";

/** The nodes that a change goes to. */
export interface Nodes {
  /** It has no peer if the change goes on without one that is down. */
  transaction: Transaction;
  peer?: Current;
  blockers: Blocker[];
}

/** A firewall as a change finds it. */
export interface Start extends Nodes {
  current: Current;
  /** The number of its last activation, where it shows one. */
  version?: number;
}

export function isOnBothNodes({ type }: Change): boolean {
  return !isPerNode(type);
}

export function differencesBetweenNodes(own: Configuration, peer: Configuration): Change["path"][] {
  return compareConfigurations(own, peer)
    .filter(isOnBothNodes)
    .map(({ path }) => path);
}

/** Offers to reject what a killed run had staged. It uses the network only if there is a record of one. */
export async function clearLeftovers(
  transaction: Transaction,
  confirm?: (rows: string[]) => Promise<boolean>,
): Promise<void> {
  for (const { thing, settle } of await transaction.leftovers.orphans()) {
    if (thing.kind !== "edits" || findOwnActivation(transaction).length > 0) continue;
    const listed = await transaction.enter().then(() => readPending(transaction));
    const rows = rowsOf(listed ?? [], thing.changes);
    if (!listed || (rows.length > 0 && !(await confirm?.(rows)))) continue;
    if (rows.length > 0) await withdraw(transaction, thing.changes);
    await settle();
  }
}

function findOwnActivation({ activations, settings, clock }: Transaction): Blocker[] {
  const { rollbackAt = 0 } = activations.find(settings) ?? {};
  const secondsLeft = Math.ceil((rollbackAt - clock.now()) / 1000);
  return secondsLeft > 0 ? [{ kind: "activation-open", secondsLeft }] : [];
}

async function findPending(transaction: Transaction): Promise<Blocker[]> {
  await transaction.enter();
  const listed = await readPending(transaction);
  if (listed?.length === 0) return [];
  const claims = await transaction.leftovers.orphans();
  const rows = rowsOf(
    listed ?? [],
    claims.flatMap(({ thing }) => (thing.kind === "edits" ? thing.changes : [])),
  );
  return [
    rows.length > 0 ? { kind: "leftovers", rows } : { kind: "pending", firewall: transaction.name, rows: listed },
  ];
}

/** Some firmware lists nothing for an activation that waits. The next `activate` would carry it along unseen. */
export function findUnlistedActivation(saved: Configuration, version = 0): Blocker[] {
  return version > Number(saved.stamps.LocalCfgVersion) ? [{ kind: "activation-open" }] : [];
}

/** A pair is changed only while both nodes answer and agree, since an activation overwrites the other node. */
export async function readNodes(
  transaction: Transaction,
  own: Configuration | undefined,
  withoutPeer = false,
): Promise<Nodes> {
  try {
    const peer = await transaction.onPeer(async (node) => {
      refuse(await findPending(node));
      if (!own) return undefined;
      const found = await fetchCurrent(node);
      const paths = differencesBetweenNodes(own, found.configuration);
      refuse(paths.length > 0 ? [{ kind: "nodes-differ", paths }] : []);
      return found;
    });
    return { transaction, peer, blockers: [] };
  } catch (error) {
    const fault = toFault(error);
    if (transaction.signal.aborted) throw fault;
    if (fault.details.peerDown && withoutPeer) {
      const warning = `The HA peer ${transaction.settings.haPeer} does not answer, and was left out. Synchronise it when it is back.`;
      if (!transaction.warnings.includes(warning)) transaction.warnings.push(warning);
      return { transaction: transaction.alone(), blockers: [] };
    }
    const way = fault.details.peerDown ? " To go on with this node alone, add --without-peer." : "";
    return { transaction, blockers: [toBlocker(fault.restated({ reason: fault.reason + way }))] };
  }
}

/** It only reads, so whatever fails here has changed nothing. */
export async function readStart(transaction: Transaction, withoutPeer?: boolean): Promise<Start> {
  try {
    const inTheWay = [...findOwnActivation(transaction), ...(await findPending(transaction))];
    const { version } = await readStamps(transaction);
    const current = await fetchCurrent(transaction);
    const nodes = await readNodes(transaction, current.configuration, withoutPeer);
    const blockers = [...inTheWay, ...findUnlistedActivation(current.configuration, version), ...nodes.blockers];
    return { ...nodes, current, version, blockers };
  } catch (error) {
    const fault = toFault(error);
    throw fault.outcome === "outcome unknown" ? fault.restated({ outcome: "not sent" }) : fault;
  }
}
