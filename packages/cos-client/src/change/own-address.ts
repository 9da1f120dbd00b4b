import { isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { readTable } from "@pi-clavister/cos-cli-framing/syntax";
import type { OwnAddress, SaveStamps } from "@pi-clavister/cos-model";
import { Transaction } from "../connection/transaction.ts";
import type { Reader } from "../reading/load.ts";

function isSameUser(ours: string | undefined, user = ""): boolean {
  return ours === undefined || user.toLowerCase() === ours.toLowerCase();
}

/** The addresses from which a user has SSH sessions, by `sessionmanager -list`. */
export function loginsIn(sessions: string, username: string | undefined): string[] {
  return (readTable(sessions) ?? []).flatMap(({ cells: { User, IP = "", Type = "" } }) =>
    isSameUser(username, User) && /ssh/i.test(Type) && isIP(IP) ? IP : [],
  );
}

/** Behind NAT or a bastion only the firewall knows our address. If it does not tell, every likely one counts. */
export async function findOwnAddress(reader: Reader, stamps: SaveStamps): Promise<OwnAddress> {
  const { settings } = reader;
  const sessions = reader instanceof Transaction ? await reader.read({ command: "sessionmanager -list" }) : undefined;
  const logins = loginsIn(sessions ?? "", settings?.username);
  const bastion = settings?.jump?.at(-1);
  const here = Object.values(settings ? networkInterfaces() : {}).flatMap((each = []) => each);
  const sentFrom = bastion ? [bastion.host] : here.map(({ address }) => address);
  // The others may be an intruder's, with our password.
  const direct = logins.filter((address) => sentFrom.includes(address));
  if (logins.length > 0) return { candidates: direct.length > 0 ? direct : logins, isSure: true };
  const lastSave = isSameUser(settings?.username, stamps.ConfigUser) ? [stamps.ConfigIP ?? ""] : [];
  return { candidates: [...sentFrom, ...lastSave].filter((address) => isIP(address)), isSure: false };
}
