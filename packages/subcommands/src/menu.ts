import type { Definition, OptionDefinition, Starter } from "./definition.ts";
import { SUBCOMMANDS } from "./list.ts";
import type { Subcommand } from "./subcommand.ts";

/** The subcommands as one front end offers them. */
export interface Menu {
  starter: Starter;
  /** What is typed before a subcommand's name, with its space: `clavister `, `/clavister ` or `/`. */
  prefix: string;
  /** Options that the front end adds to every subcommand. */
  options?: Record<string, OptionDefinition>;
}

export function offered({ starter }: Menu): Map<string, Subcommand> {
  const startable = Object.entries(SUBCOMMANDS).filter(([, { startedBy }]) => startedBy.includes(starter));
  return new Map(
    startable.map(([name, subcommand]) => [
      name,
      starter === "model" && subcommand.operands?.areFiles ? { ...subcommand, operands: undefined } : subcommand,
    ]),
  );
}

export function optionsOf({ options, targets, json }: Definition, menu: Menu): Map<string, OptionDefinition> {
  const all = targets === "fleet" && {
    all: { help: "every firewall, 32 at a time" },
    tag: { value: "tag", help: "every firewall with this tag" },
  };
  const firewall = targets !== "none" && { firewall: { value: "name", help: "a firewall in clavister.d" } };
  const entries = Object.entries<OptionDefinition>({ ...options, ...firewall, ...all, ...menu.options });
  const usable = entries.filter(
    ([name, { readsFile, commits }]) =>
      (!(readsFile || commits) || menu.starter !== "model") && (name !== "json" || json),
  );
  return new Map(
    usable.map(([name, option]) => [name, { ...option, help: option.helpFor?.[menu.starter] ?? option.help }]),
  );
}

function columns(rows: string[][]): string[] {
  const width = Math.max(...rows.map(([first = ""]) => first.length)) + 2;
  return rows.map(([first = "", second]) => `  ${first.padEnd(width)}${second}`);
}

/** Help on one subcommand, or the list of them all. */
export function describeUsage(menu: Menu, name = ""): string {
  const subcommands = offered(menu);
  const subcommand = subcommands.get(name);
  const firewall = menu.starter === "cli" || subcommand?.targets === "none" ? "" : " [firewall]";
  if (!subcommand) {
    const list = columns([...subcommands].map(([each, { summary }]) => [each, summary]));
    const more = `For its options: ${menu.prefix}help <subcommand>`;
    return [`Usage: ${menu.prefix}<subcommand>${firewall} [options]`, ...list, more].join("\n");
  }
  const { summary, operands, json } = subcommand;
  const options = [...optionsOf(subcommand, menu)].map(([option, { value, help }]) => [
    `--${option}${value ? ` <${value}>` : ""}`,
    help,
  ]);
  return [
    `Usage: ${menu.prefix}${name}${firewall} [options] ${operands?.usage ?? ""}`.trimEnd(),
    `${summary}.`,
    ...columns(options),
    ...(json && menu.options?.json ? [`JSON fields: ${["firewall", "ok", ...json, "error"].join(", ")}`] : []),
  ].join("\n");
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
  if (words.length === 0) choices = [...offered(menu)].map(([name, { summary }]) => [name, summary]);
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
