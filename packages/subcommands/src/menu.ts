import {
  type Definition,
  type Invocation,
  isForFleet,
  JOB_GROUPS,
  type OptionDefinition,
  type OptionUse,
  type OptionUses,
  type Starter,
} from "./definition.ts";
import { SUBCOMMANDS } from "./list.ts";
import { OPTIONS, type OptionName } from "./options.ts";
import type { Subcommand } from "./subcommand.ts";

/** The subcommands as one front end offers them. */
export interface Menu {
  starter: Starter;
  /** What is typed before a subcommand's name, with its space: `clavister `, `/clavister ` or `/`. */
  prefix: string;
  /** Options that the front end adds to every subcommand. */
  options?: Record<string, OptionDefinition>;
}

const DEFINITIONS: Record<OptionName, OptionDefinition> = OPTIONS;

const CHOOSERS: Record<Definition["targets"], OptionUses> = {
  none: {},
  one: { firewall: true },
  fleet: { firewall: true, all: { detail: "32 at a time" }, tag: true },
  every: { firewall: true, all: { detail: "the default" }, tag: true },
};

/** By job. */
export function offered({ starter }: Menu): Map<string, Subcommand> {
  const startable = Object.entries(SUBCOMMANDS).filter(([, { startedBy }]) => startedBy.includes(starter));
  startable.sort(([, a], [, b]) => JOB_GROUPS.indexOf(a.job) - JOB_GROUPS.indexOf(b.job));
  return new Map(
    startable.map(([name, subcommand]) => [
      name,
      starter === "model" && subcommand.operands?.areFiles ? { ...subcommand, operands: undefined } : subcommand,
    ]),
  );
}

export function listChoices(choices: readonly string[]): string {
  return [choices.slice(0, -1).join(", "), choices.at(-1)].filter(Boolean).join(" or ");
}

/** Wherever there is `--json`, there is `--format json`. */
function formatOf({ options }: Definition, hasJson: boolean): OptionUses {
  const own = typeof options?.format === "object" ? options.format : { choices: ["text"] };
  return hasJson ? { format: { ...own, choices: [...(own.choices ?? []), "json"] } } : {};
}

function resolve(option: OptionDefinition, use: OptionUse, { operands }: Definition, menu: Menu): OptionDefinition {
  const { choices, detail = choices && listChoices(choices) } = use;
  const isForEach = option.ofOneFirewall && operands?.areFirewalls;
  const help = [
    (option.helpFor?.[menu.starter] ?? option.help) + (detail ? ` (${detail})` : ""),
    isForEach && "once for each firewall",
    option.takesStdin && menu.starter === "cli" && "- is standard input",
  ];
  return { ...option, choices, repeats: isForEach || option.repeats, help: help.filter(Boolean).join("; ") };
}

export function optionsOf(subcommand: Definition, menu: Menu): Map<string, OptionDefinition> {
  const { options, targets, json } = subcommand;
  const hasJson = Boolean(json && menu.options?.json);
  const uses = Object.entries({ ...options, ...CHOOSERS[targets], ...formatOf(subcommand, hasJson) });
  const usable = new Map<string, OptionDefinition>();
  const offer = (name: string, option: OptionDefinition, use: OptionUse = {}): void => {
    if (menu.starter !== "model" || !(option.readsFile || option.commits || use.notForModel))
      usable.set(name, resolve(option, use, subcommand, menu));
  };
  for (const [name, use] of uses) offer(name, DEFINITIONS[name as OptionName], use === true ? {} : use);
  for (const [name, option] of Object.entries(menu.options ?? {})) if (name !== "json" || json) offer(name, option);
  return usable;
}

/** Whether its text is only read. A script, a file's content or a secret may be copied, so its lines must stay whole. */
export function mayFold({ name, options }: Invocation): boolean {
  const { printsFile, printsVerbatim } = SUBCOMMANDS[name] ?? {};
  const isDocument = "dry-run" in options || (options.format ?? "text") !== "text";
  return "out" in options || !(printsFile || printsVerbatim || isDocument);
}

/** Whether each of several firewalls has a turn of its own, at the same time. */
export function runsSideBySide(invocation: Invocation): boolean {
  return isForFleet(invocation) && SUBCOMMANDS[invocation.name]?.targets !== "every";
}

export function spansFleet({ options }: Pick<Invocation, "options">): boolean {
  return Object.keys(options).some((name) => DEFINITIONS[name as OptionName]?.spansFleet);
}

export interface Completion {
  /** The whole text after the prefix. */
  value: string;
  label: string;
  description?: string;
}

type Names = Record<"places" | "services", string[]>;

const MOST_NAMES_OFFERED = 50;
const WORDS: Names = { places: ["internet", "any"], services: ["any"] };

/** The names that fit the operand after these words. A list is completed at its last item. */
function namesAfter(
  words: string[],
  last: string,
  subcommand: Definition,
  menu: Menu,
  firewalls: string[],
  namesOf: (firewall?: string) => Names | undefined,
): string[] {
  const options = optionsOf(subcommand, menu);
  const takesValue = (word = ""): boolean => word.startsWith("--") && options.get(word.slice(2))?.value !== undefined;
  if (takesValue(words.at(-1))) return [];
  const operands = words.filter((word, at) => at > 0 && !word.startsWith("--") && !takesValue(words[at - 1]));
  const chosen = words.includes("--firewall") ? words[words.indexOf("--firewall") + 1] : undefined;
  const firewall = chosen ?? (firewalls.includes(operands[0] ?? "") ? operands.shift() : undefined);
  const kind = subcommand.operands?.names?.[operands.length];
  const start = last.slice(0, last.lastIndexOf(",") + 1);
  const names = kind ? [...new Set([...WORDS[kind], ...(namesOf(firewall)?.[kind] ?? [])])] : [];
  // A name comes from a device, and goes into the editor.
  return names
    .filter((name) => /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(name) && (start + name).startsWith(last))
    .slice(0, MOST_NAMES_OFFERED)
    .map((name) => start + name);
}

/** What could follow a half-typed line: a subcommand, one of its options, a firewall, or a name in its configuration. */
export function complete(
  menu: Menu,
  typed: string,
  firewalls: string[],
  namesOf: (firewall?: string) => Names | undefined = () => undefined,
): Completion[] {
  const words = typed.trimStart().split(" ");
  const last = words.pop() ?? "";
  const subcommand = offered(menu).get(words[0] ?? "");
  let choices: [label: string, description?: string][] = [];
  const values = subcommand && optionsOf(subcommand, menu).get(/^--(.*)/.exec(words.at(-1) ?? "")?.[1] ?? "")?.choices;
  if (words.length === 0 || (words.length === 1 && words[0] === "help")) {
    choices = [...offered(menu)].map(([name, { job, summary }]) => [name, `${job} · ${summary}`]);
    if (words.length === 0) choices.push(["help", "List the subcommands by job, or the options of one"]);
  } else if (values) choices = values.map((value) => [value]);
  else if (subcommand && last.startsWith("--")) {
    choices = [...optionsOf(subcommand, menu)].map(([name, { help }]) => [`--${name}`, help]);
  } else if (
    words.at(-1) === "--firewall" ||
    (words.length === 1 && !subcommand?.operands?.restOfLine) ||
    (words.length === 2 && subcommand?.operands?.areFirewalls)
  ) {
    choices = firewalls.map((name) => [name]);
  }
  if (subcommand && !last.startsWith("--"))
    choices.push(...namesAfter(words, last, subcommand, menu, firewalls, namesOf).map((name): [string] => [name]));
  return choices
    .filter(([label]) => label.startsWith(last))
    .map(([label, description]) => ({ value: [...words, label].join(" "), label, description }));
}
