// An activation on either node of a pair changes both, so it is on record for both.

import type { Activation } from "../connection/activation.ts";
import type { Transaction } from "../connection/transaction.ts";

/** Resolves with the reason if it could not be written down. */
export async function saveActivation(transaction: Transaction, activation: Activation): Promise<Error | undefined> {
  const nodes = await transaction.nodes();
  return (await Promise.all(nodes.map((node) => transaction.activations.save(node, activation)))).find(Boolean);
}

export async function endActivation(transaction: Transaction, activation: Activation): Promise<void> {
  for (const node of await transaction.nodes()) transaction.activations.end(node, activation);
}
