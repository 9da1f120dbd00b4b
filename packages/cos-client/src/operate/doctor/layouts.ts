// The layouts that no source shows, or that we have seen only from old firmware.
import { isRuleEntry } from "@pi-clavister/cos-model";
import { loginsIn } from "../../change/own-address.ts";
import { clockIn } from "../../reading/clock.ts";
import { judgeListing } from "../../reading/pending/list.ts";
import { parseAssociations, parseFirmware, parseHa, parseLicence, parseStats } from "../../reading/vitals.ts";
import type { Examination, Question } from "./examination.ts";
import { objectsIn } from "./objects.ts";

/** A table of up to this many entries is read whole if no option limits it. */
const FEW = 200;

interface Layout {
  /** Forms that limit the length, tried in turn before the command itself. */
  limited?: string[];
  /** How many entries the whole table has, if that is known. */
  size?(examination: Examination): Promise<number | undefined>;
  /** Whether our reader understands the answer. */
  isRead?(output: string, examination: Examination): boolean;
}

async function countRules(examination: Examination): Promise<number | undefined> {
  const { configuration } = await examination.saved();
  return configuration && objectsIn(configuration).filter(({ type }) => isRuleEntry(type)).length;
}

async function countConnections(examination: Examination): Promise<number | undefined> {
  return parseStats((await examination.ask("stats"))?.output ?? "").connections?.open;
}

const LISTING: Layout = { isRead: (output) => judgeListing(output) !== "unclear" };

function isLicenceRead(output: string): boolean {
  const { ends, restriction, runsNormally, isUnclear } = parseLicence(output);
  return Boolean(ends || restriction || runsNormally) && !isUnclear;
}

const listsAssociations = (output: string): boolean => parseAssociations(output) !== undefined;

const LAYOUTS: Record<string, Layout> = {
  about: { isRead: (output) => parseFirmware(output) !== undefined },
  "show -changes": LISTING,
  "show -errors": LISTING,
  "show Device": {},
  "show RemoteMgmtSSH": {},
  time: { isRead: (output) => clockIn(output) !== undefined },
  "sessionmanager -list": {
    isRead: (output, { transaction }) => loginsIn(output, transaction.settings.username).length > 0,
  },
  stats: { isRead: (output) => !Object.values(parseStats(output)).includes(undefined) },
  ha: { isRead: (output) => parseHa(output) !== undefined },
  license: { isRead: isLicenceRead },
  "hwm -all": {},
  memory: {},
  "updatecenter -status": {},
  "routes -lookup=192.0.2.1": {},
  "ike -show": { limited: ["ike -show -num=3"] },
  "ike -tunnels": { limited: ["ike -tunnels -num=3"] },
  "ipsec -show": { limited: ["ipsec -show -num=3"], isRead: listsAssociations },
  ipsecstats: { limited: ["ipsecstats -num=3"], isRead: listsAssociations },
  "blacklist -show": { limited: ["blacklist -show -num=3"] },
  "rules -verbose": { limited: ["rules -verbose 1-3", "rules -verbose -num=3"], size: countRules },
  "connections -show": { limited: ["connections -show -num=3"], size: countConnections },
};

async function describe(
  examination: Examination,
  whole: string,
  { limited = [], size, isRead }: Layout,
): Promise<string> {
  for (const command of [...limited, whole]) {
    if (command === whole && size && ((await size(examination)) ?? Number.POSITIVE_INFINITY) > FEW)
      return "not read, as it may be long and no option limits it";
    const output = (await examination.ask(command))?.output;
    if (output === undefined) continue;
    const form = limited.length > 0 ? `as "${command}"` : "";
    const verdict = isRead && (isRead(output, examination) ? "understood" : "NOT understood");
    return `${[verdict, form].filter(Boolean).join(" ") || "answered"}\n${examination.layout(output)}`;
  }
  return "refused";
}

export const LAYOUT_QUESTIONS: Question[] = Object.entries(LAYOUTS).map(([command, layout]) => [
  `Layout of ${command}`,
  (examination): Promise<string> => describe(examination, command, layout),
]);
