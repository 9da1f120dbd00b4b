import { parseArgs } from "node:util";
import { type Definition, type Invocation, UsageError } from "./definition.ts";
import { describeUsage } from "./help.ts";
import { listChoices, type Menu, offered, optionsOf, spansFleet } from "./menu.ts";

const WORD = /(?:"[^"]*"|(?<=^|[\s=])'[^']*'|\S)+/g;
const QUOTES = /"([^"]*)"|(?<=^|=)'([^']*)'/g;
const OPTION_IN_COMMAND = /^(?:[^"]|"[^"]*")*?\s--/;
const HELP = ["help", "--help", "-h"];

/** What to do, or the help that was asked for. */
export type Parsed = Invocation | { help: string };

function refuse(menu: Menu, name: string, problem: string): never {
  throw new UsageError(`${problem}\n${describeUsage(menu, name)}`);
}

function misfit(menu: Menu, name: string, { operands }: Definition): never {
  const needsQuotes = operands?.restOfLine && menu.starter === "cli";
  const hint = needsQuotes
    ? `Put each command in quotes: ${menu.prefix}${name} "show -changes"`
    : "Never type a password here.";
  refuse(menu, name, `Those arguments do not fit "${name}". ${hint}`);
}

/** Only what looks like an option is repeated: anything else could be a password, or a part of a command. */
function refuseOption(menu: Menu, name: string, subcommand: Definition, typed: string): never {
  if (!/^--[a-z][a-z-]{0,20}$/i.test(typed)) misfit(menu, name, subcommand);
  const start = typed.slice(2, 5).toLowerCase();
  const meant = [...optionsOf(subcommand, menu).keys()].find((option) => option.startsWith(start));
  refuse(menu, name, `"${name}" has no option ${typed}.${meant ? ` Did you mean --${meant}?` : ""}`);
}

/** `--format json` is `--json`. Another format goes with `--json` only into a file. */
function settleFormat(menu: Menu, name: string, options: Invocation["options"]): void {
  const { format, out } = options;
  if (format === "json") {
    if (out) refuse(menu, name, "--format json is printed. Leave out --out, and redirect the output.");
    delete options.format;
    options.json = "";
  } else if (format && "json" in options && !out) refuse(menu, name, `Give --format ${format} or --json, not both.`);
}

/** Reads a shell's arguments. There are no short options, so a firewall's own `-force` is never taken for one. */
export function parseArguments(menu: Menu, [typedName = "help", ...args]: string[]): Parsed {
  const name = typedName.toLowerCase();
  const [topic = "help"] = args;
  if (HELP.includes(name))
    return HELP.includes(topic) ? { help: describeUsage(menu) } : parseArguments(menu, [topic, "--help"]);
  const subcommand = offered(menu).get(name) ?? refuse(menu, "", "There is no such subcommand.");
  const known = optionsOf(subcommand, menu);
  const types = [...known].map(([option, { value }]) => [option, { type: value ? "string" : "boolean" }]);
  const { tokens, positionals } = parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true });

  const options: Invocation["options"] = {};
  for (const token of tokens.filter((each) => each.kind === "option")) {
    if (HELP.includes(args[token.index] ?? "")) return { help: describeUsage(menu, name) };
    const definition = known.get(token.name) ?? refuseOption(menu, name, subcommand, token.rawName);
    const { choices } = definition;
    const value = (choices ? token.value?.trim().toLowerCase() : token.value) ?? "";
    // An unset shell variable or a repeated option must not send a command somewhere else.
    if (definition.value && token.name in options && !definition.repeats && token.name !== "timeout-ms")
      refuse(menu, name, `Give --${token.name} once.`);
    if (!definition.value && token.inlineValue) refuse(menu, name, `--${token.name} takes no value.`);
    if (definition.value && (!value.trim() || value.startsWith("--"))) {
      refuse(menu, name, `--${token.name} needs a value. It is empty.`);
    }
    if (choices && !choices.includes(value)) refuse(menu, name, `--${token.name} takes ${listChoices(choices)}.`);
    options[token.name] = definition.repeats && token.name in options ? `${options[token.name]}\n${value}` : value;
  }
  settleFormat(menu, name, options);
  const choosers = spansFleet({ options }) ? ["all", "tag"] : ["all", "tag", "firewall"];
  const [first, second] = choosers.filter((option) => option in options);
  if (second) refuse(menu, name, `--${first} cannot be used with --${second}.`);
  const [piped, again] = [...known.keys()].filter(
    (option) => known.get(option)?.takesStdin && options[option]?.split("\n").includes("-"),
  );
  if (again) refuse(menu, name, `Standard input can be read only once. Give --${piped} or --${again} a path.`);
  const { min = 0, max = 0 } = subcommand.operands ?? {};
  if (positionals.length < min || positionals.length > max) misfit(menu, name, subcommand);
  return { name, operands: positionals, options };
}

/**
 * Reads what is typed in a chat, where no shell splits the words. A firewall's name may come before the operands, and
 * `firewalls` tells it from one.
 */
export function parseLine(menu: Menu, line: string, firewalls: string[]): Parsed {
  const [first, ...words] = [...line.matchAll(WORD)].map(({ 0: typed, index }) => ({
    typed,
    index,
    text: typed.replace(QUOTES, "$1$2"),
  }));
  const name = first?.text.toLowerCase() ?? "help";
  const subcommand = offered(menu).get(name);
  if (!subcommand) return parseArguments(menu, [name, ...words.map(({ text }) => text)]);

  const { operands } = subcommand;
  const known = optionsOf(subcommand, menu);
  const args: string[] = [];
  const given = (option: string): boolean => args.some((arg) => arg.split("=")[0] === `--${option}`);
  let mayNameFirewall = known.has("firewall");
  let awaitsValue = false;
  for (const [position, { typed, text, index }] of words.entries()) {
    if (typed === "--") misfit(menu, name, subcommand);
    if (awaitsValue || typed.startsWith("--")) {
      awaitsValue = !awaitsValue && known.get(text.slice(2))?.value !== undefined;
      args.push(text);
      continue;
    }
    const leavesOperands =
      words.length - position > (operands?.restOfLine && !given("file") ? 1 : (operands?.min ?? 0));
    const isName =
      !operands || (operands.looksLike ? !operands.looksLike.test(text) : firewalls.includes(text) && leavesOperands);
    if (mayNameFirewall && isName && !(operands && (given("firewall") || given("all") || given("tag"))))
      args.push(`--firewall=${text}`);
    else if (!operands?.restOfLine) args.push(text);
    // An option at the end of a command would reach the default firewall as a part of it.
    else if (OPTION_IN_COMMAND.test(line.slice(index))) misfit(menu, name, subcommand);
    else return parseArguments(menu, [name, ...args, "--", line.slice(index).trim()]);
    mayNameFirewall &&= operands?.looksLike !== undefined;
  }
  if (operands?.restOfLine && !given("file") && !given("help")) misfit(menu, name, subcommand);
  return parseArguments(menu, [name, ...args]);
}
