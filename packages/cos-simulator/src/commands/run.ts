import type { Cli } from "../cli.ts";
import { parseLine, Refusal } from "../command-line.ts";
import { TYPES } from "../schema.ts";
import { type Command, type Reply, refusalReply } from "./command.ts";
import { EDITING } from "./editing.ts";
import { LIFECYCLE } from "./lifecycle.ts";
import { NETWORK } from "./network.ts";
import { createScriptCommand } from "./script.ts";
import { describeType, show } from "./show.ts";
import { STATUS } from "./status.ts";
import { UNDOING } from "./undoing.ts";
import { VITALS } from "./vitals.ts";

const help: Command = {
  summary: "Show help for a command or an object type.",
  usage: "[<Topic>] [<Type>] [-category=COMMANDS|TYPES]",
  run(cli, { words, options }): Reply {
    const category = cli.keyword(options.get("category") ?? "COMMANDS", ["COMMANDS", "TYPES"]);
    if (!category) throw new Refusal("Invalid -category: use COMMANDS or TYPES");
    const topic = words.at(-1);
    if (category === "COMMANDS") return { lines: helpOn(cli, topic), help: true };
    return { lines: topic === undefined ? Object.keys(TYPES).sort() : describeType(cli, topic), help: true };
  },
};

const COMMANDS: Record<string, Command> = {
  ...EDITING,
  ...LIFECYCLE,
  ...NETWORK,
  ...STATUS,
  ...UNDOING,
  ...VITALS,
  help,
  script: createScriptCommand(run),
  show,
};
const NAMES = Object.keys(COMMANDS).sort();

export function run(cli: Cli, line: string): Reply {
  try {
    const reply = dispatch(cli, line);
    return Array.isArray(reply) ? { lines: reply } : reply;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return refusalReply(cli, error.message);
  }
}

/** What Tab, and on some firmware `?`, prints for a half-typed line. */
export function hint(cli: Cli, line: string): string[] {
  const name = cli.keyword(line.trim().split(" ")[0], NAMES);
  return [name ? usageOf(name) : 'Type "help" for a list of commands.'];
}

function dispatch(cli: Cli, line: string): string[] | Reply {
  if (/^\s*(#|$)/.test(line)) return [];
  const { words, properties, options: typedOptions } = parseLine(line);
  const name = cli.keyword(words[0], NAMES);
  const command = name && COMMANDS[name];
  if (!command) throw new Refusal(`Unknown command "${words[0] ?? line.trim()}"`);
  if (typedOptions.has("?") || typedOptions.has("h")) return { lines: helpOn(cli, name), help: true };

  const { usage = "", writes } = command;
  const options = new Map<string, string>();
  for (const [typed, value] of typedOptions) {
    const option = cli.keyword(typed, usage.match(/(?<=-)\w+/g) ?? []);
    if (!option) throw new Refusal(`Unknown option "-${typed}"`);
    options.set(option, value);
  }
  const unexpected = (!/^\[?</.test(usage) && words[1]) || (!usage.includes("<Property>") && [...properties.keys()][0]);
  if (unexpected) throw new Refusal(`Unexpected argument "${unexpected}"`);
  if (!cli.administrator && (writes === true || writes?.(options))) {
    throw new Refusal("Permission denied: this account is read-only");
  }
  return command.run(cli, { words: words.slice(1), properties, options });
}

function usageOf(name: string): string {
  return `Usage: ${name} ${COMMANDS[name]?.usage ?? ""}`.trimEnd();
}

function helpOn(cli: Cli, topic: string | undefined): string[] {
  if (topic === undefined) {
    const list = NAMES.map((name) => `  ${name.padEnd(16)}${COMMANDS[name]?.summary}`);
    return ["Available commands:", ...list, "", 'Type "help <command>" or "help <Type>" for more.'];
  }
  const name = cli.keyword(topic, NAMES);
  const command = name && COMMANDS[name];
  if (!command) return describeType(cli, topic);
  return [`${name}: ${command.summary}`, "", usageOf(name), ...(command.details?.split("\n") ?? [])];
}
