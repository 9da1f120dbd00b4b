// The names of properties and options that we took from other material than the vendor's reference.
import { isRule } from "@pi-clavister/cos-cli-framing/syntax";
import { isKnownProperty, KNOWN_TYPES, unconfirmedProperties } from "@pi-clavister/cos-model";
import type { Survey } from "./check.ts";
import type { Examination, Question } from "./examination.ts";
import { objectsIn } from "./objects.ts";

/** The jobs write these, or a lock-out is judged by them. */
const USUAL_TYPES = ["ScheduleProfile", "IPPolicy", "IPsecTunnel", "RemoteMgmtSSH"];
const USUAL_COMMANDS = ["reject", "rules"];
const OTHER_COMMANDS =
  "blacklist cancel connections delete hwm ike ipsec license logsnoop ping routes script set show undelete".split(" ");

/** A capitalised word that opens a line and stands apart, as in a list of properties. `Properties:` is a heading. */
const LISTED = /^(?!\w+:$) *([A-Z]\w*)(?= {2}|:|=| *$| [(<[-])/;
const OPTION = /(?<=^|[\s[{|])-([a-z]\w*)/gim;

/** Only names that are made of common words are shared, since the line may have been a stray one. */
function shareable(examination: Examination, names: string[], prefix = ""): string {
  const kept = names.filter((name) => examination.shape(name) === name);
  const others = names.length - kept.length;
  return [...kept.map((name) => prefix + name), ...(others > 0 ? [`${others} not shown`] : [])].join(" ");
}

function listedIn(help: string): Set<string> {
  const lines = help.split("\n");
  return new Set(
    lines.flatMap((line, index) => (isRule(lines[index + 1] ?? "") ? [] : (LISTED.exec(line)?.[1] ?? []))),
  );
}

async function compareType(examination: Examination, type: string): Promise<string> {
  const isOfType = (help = ""): boolean => [...listedIn(help)].some((name) => isKnownProperty(type, name));
  const plain = (await examination.ask(`help ${type}`))?.output;
  // A command may have the type's name, as `dns` has.
  const help = isOfType(plain) ? plain : ((await examination.ask(`help -category=TYPES ${type}`))?.output ?? plain);
  if (help === undefined) return "refused";
  if (!isOfType(help)) return `NOT understood\n${examination.layout(help)}`;
  const listed = listedIn(help);
  // `Address.0` is how a file writes one half of `Address`.
  const ours = unconfirmedProperties(type).filter((name) => !name.includes("."));
  const extra = [...listed].filter((name) => name !== type && !isKnownProperty(type, name));
  const parts = {
    confirms: ours.filter((name) => listed.has(name)).join(" "),
    lacks: ours.filter((name) => !listed.has(name)).join(" "),
    "also lists": shareable(examination, extra),
  };
  return (
    Object.entries(parts)
      .flatMap(([label, names]) => (names ? `${label} ${names}` : []))
      .join("; ") || "nothing new"
  );
}

async function listOptions(examination: Examination, command: string): Promise<string> {
  const help = (await examination.ask(`help ${command}`))?.output;
  if (help === undefined) return "refused";
  const options = new Set(Array.from(help.matchAll(OPTION), ([, name = ""]) => name));
  return shareable(examination, [...options], "-") || "none found";
}

export const NAMES_IN_FILE: Question = [
  "Names that config.bak confirms",
  async (examination): Promise<string> => {
    const byType = Map.groupBy(objectsIn((await examination.saved()).configuration), ({ type }) => type);
    const lines = KNOWN_TYPES.flatMap((type) => {
      const seen = unconfirmedProperties(type).filter((name) =>
        byType.get(type)?.some(({ properties }) => name in properties),
      );
      return seen.length > 0 ? `${type} has ${seen.join(" ")}` : [];
    });
    return [`in ${lines.length} types`, ...lines].join("\n");
  },
];

export function helpQuestions(survey: Survey): Question[] {
  const isThorough = survey === "thorough";
  const types = isThorough ? KNOWN_TYPES.filter((type) => unconfirmedProperties(type).length > 0) : USUAL_TYPES;
  const commands = isThorough ? [...USUAL_COMMANDS, ...OTHER_COMMANDS] : USUAL_COMMANDS;
  return [
    ...types.map(
      (type): Question => [`Help on ${type}`, (examination): Promise<string> => compareType(examination, type)],
    ),
    ...commands.map(
      (name): Question => [`Options of ${name}`, (examination): Promise<string> => listOptions(examination, name)],
    ),
  ];
}
