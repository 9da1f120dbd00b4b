import { isDeepStrictEqual } from "node:util";
import { describeAuth } from "../credentials/credentials.ts";
import { removeProperty, setProperties } from "../files/edit-json.ts";
import { readTextFile } from "../files/read-file.ts";
import { canonicalHost, formatAccount } from "../settings/address.ts";
import type { Auth, Login } from "../settings/schema.ts";
import { parseSettings } from "../settings/settings.ts";
import { hasTag } from "../settings/tags.ts";
import { badRow, type ImportedFirewall } from "./row.ts";
import type { Column } from "./spreadsheet.ts";

type Imported = ImportedFirewall["settings"];

/** A row whose file exists. `settings` is what the file would say afterwards. */
export interface ChangedFirewall extends ImportedFirewall {
  saved: Imported;
  savedText: string;
}

export interface Difference {
  setting: keyof Imported;
  removed: string[];
  added: string[];
}

/** One address behind two bastions may be two devices. */
export function routeOf({ jump = [], ...firewall }: Imported): string {
  return [...jump, firewall].map(({ host, port }) => `${canonicalHost(host)} ${port}`).join(" ");
}

function authAfter(row: Auth, saved: Auth, columns: Column[]): Auth {
  if (row.type === "agent" && saved.type === "agent") return saved;
  const isSameKey = row.type === "privateKey" && saved.type === row.type && saved.privateKeyPath === row.privateKeyPath;
  return isSameKey && !columns.includes("passphraseEnv") ? saved : row;
}

/** An empty cell removes a setting, and a column that the spreadsheet lacks leaves it alone. */
export async function compareWithSaved(firewall: ImportedFirewall, columns: Column[]): Promise<ChangedFirewall> {
  const { path, settings: row } = firewall;
  const savedText = (await readTextFile(path, "bad-config")) ?? "";
  const saved = parseSettings(path, savedText);
  if (saved.auth.type === "keychain" || saved.auth.type === "passwordFile") {
    throw badRow(`${path} has a saved password, which this would leave behind. Forget that login, or remove the row.`);
  }
  const settings: Imported = {
    ...row,
    host: canonicalHost(row.host) === canonicalHost(saved.host) ? saved.host : row.host,
    auth: authAfter(row.auth, saved.auth, columns),
    tags: (columns.includes("tags") ? row : saved).tags?.map(
      (tag) => saved.tags?.find((spelling) => hasTag({ tags: [spelling] }, tag)) ?? tag,
    ),
    haPeer: (columns.includes("haPeer") ? row : saved).haPeer,
    jump: (columns.includes("jump") ? row : saved).jump,
  };
  // A key that a person verified was never in the spreadsheet. It vouches for no other address.
  const verified = saved.hostKeySha256.filter((key) => saved.verifiedAtImport?.includes(key));
  if (row.hostKeySha256.length === 0 && verified.length > 0 && routeOf(settings) === routeOf(saved)) {
    Object.assign(settings, { hostKeySha256: verified, verifiedAtImport: verified });
  }
  return { ...firewall, settings, saved, savedText };
}

/** A row's variable is marked as one or is set, so its name is no password. */
function describeRowAuth(auth: Auth): string {
  const name = auth.type === "password" ? auth.passwordEnv : auth.type === "privateKey" && auth.passphraseEnv;
  return describeAuth(auth, name ? { [name]: "" } : {});
}

function describeBastion(bastion: Login, at: number): string {
  return `${at + 1}: ${formatAccount(bastion)}, ${bastion.hostKeySha256.join(" ")}, ${describeAuth(bastion.auth)}`;
}

function listed(settings: Imported): Record<Exclude<keyof Imported, "auth" | "jump">, string[]> {
  const { host, port, username, hostKeySha256, verifiedAtImport = [], tags = [], haPeer } = settings;
  return {
    host: [host],
    port: [String(port)],
    username: [username],
    hostKeySha256,
    verifiedAtImport,
    tags,
    haPeer: haPeer ? [haPeer] : [],
  };
}

/** Two logins may differ and read the same, since a variable that is not set goes unnamed. */
function bastionsOnlyIn({ jump = [] }: Imported, other: Imported): string[] {
  return jump.flatMap((bastion, at) =>
    isDeepStrictEqual(bastion, other.jump?.[at]) ? [] : describeBastion(bastion, at),
  );
}

export function differencesOf({ saved, settings }: ChangedFirewall): Difference[] {
  const [before, after] = [listed(saved), listed(settings)];
  const differences: Difference[] = (Object.keys(before) as (keyof typeof before)[]).map((setting) => ({
    setting,
    removed: before[setting].filter((value) => !after[setting].includes(value)),
    added: after[setting].filter((value) => !before[setting].includes(value)),
  }));
  differences.push({
    setting: "jump",
    removed: bastionsOnlyIn(saved, settings),
    added: bastionsOnlyIn(settings, saved),
  });
  if (!isDeepStrictEqual(saved.auth, settings.auth)) {
    differences.push({
      setting: "auth",
      removed: [describeAuth(saved.auth)],
      added: [describeRowAuth(settings.auth)],
    });
  }
  return differences.filter(({ removed, added }) => removed.length + added.length > 0);
}

/** The saved text with the differences applied. Its comments and other settings stay. */
export function editedText(firewall: ChangedFirewall): string {
  let text = firewall.savedText;
  for (const { setting } of differencesOf(firewall)) {
    const value = firewall.settings[setting];
    text = value === undefined ? removeProperty(text, setting) : setProperties(text, { [setting]: value });
  }
  return text;
}
