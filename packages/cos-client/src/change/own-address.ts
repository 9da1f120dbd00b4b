import { isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { readTable } from "@pi-clavister/cos-cli-framing/syntax";
import type { OwnAddress, SaveStamps } from "@pi-clavister/cos-model";
import type { Transaction } from "../connection/transaction.ts";

/** Where the firewall sees the SSH logins of our account come from. Ours is one of them. */
async function readLogins(transaction: Transaction, isOurs: (user: string | undefined) => boolean): Promise<string[]> {
  const rows = readTable((await transaction.read({ command: "sessionmanager -list" })) ?? "") ?? [];
  return rows.flatMap(({ cells: { User, IP = "", Type = "" } }) =>
    isOurs(User) && /ssh/i.test(Type) && isIP(IP) ? IP : [],
  );
}

/** Behind NAT or a bastion only the firewall knows our address. If it does not tell, every likely one counts. */
export async function readOwnAddress(transaction: Transaction, stamps: SaveStamps): Promise<OwnAddress> {
  const { username, jump } = transaction.settings;
  const isOurs = (user: string | undefined): boolean => user?.toLowerCase() === username.toLowerCase();
  const bastion = jump?.at(-1);
  const sentFrom = bastion
    ? [bastion.host]
    : Object.values(networkInterfaces()).flatMap((each = []) => each.map(({ address }) => address));
  const logins = [...new Set(await readLogins(transaction, isOurs))];
  if (logins.length > 0) return { candidates: logins, isSure: true };
  const lastSave = isOurs(stamps.ConfigUser) ? [stamps.ConfigIP ?? ""] : [];
  return { candidates: [...sentFrom, ...lastSave].filter((address) => isIP(address)), isSure: false };
}
