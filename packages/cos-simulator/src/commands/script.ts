import type { Cli } from "../cli.ts";
import { type Arguments, Refusal } from "../command-line.ts";
import { toScript } from "../script-writer.ts";
import { type Command, type Reply, refusalReply, table } from "./command.ts";

type Run = (cli: Cli, line: string) => Reply;

const MAX_NESTING = 5;

/** `run` runs each line of a script. */
export function createScriptCommand(run: Run): Command {
  return {
    summary: "List, create, show, run or remove script files.",
    usage: "[<Argument>]... [-create] [-show] [-execute] [-remove] [-name=<File>] [-force] [-verbose]",
    details: `
-create writes the configuration as commands, to a file or with -show to the console.
-execute stops at the first error unless -force is given, and prints only errors unless -verbose is.`,
    writes: (options) => options.has("execute") || (options.size > 0 && !options.has("show")),
    run(cli, args): string[] | Reply {
      const { words, options } = args;
      const { scripts, pending, committed, quirks } = cli.firewall;
      if (words.length > 0 && !options.has("execute")) throw new Refusal(`Unexpected argument "${words[0]}"`);
      if (options.size === 0) {
        const rows = [...scripts].map(([name, content]) => [name, "RAM", String(content.length)]);
        return table(["Name", "Storage", "Size (bytes)"], rows);
      }
      const create = (): string[] => toScript(quirks.scriptHolds === "pending" ? pending : committed, quirks);
      if (options.has("create") && options.has("show")) return create();
      const name = options.get("name") ?? "";
      if (!/^[\w.-]{1,16}$/.test(name)) throw new Refusal("Invalid -name: use 1 to 16 letters, digits, _, . or -");
      if (options.has("create")) {
        scripts.set(name, Buffer.from(`${create().join("\r\n")}\r\n`));
        return [`Created script ${name}.`];
      }
      const lines = scripts.get(name)?.toString().trimEnd().split(/\r?\n/);
      if (!lines) throw new Refusal(`Script "${name}" not found`);
      if (options.has("show")) return lines;
      if (options.has("execute")) return execute(cli, lines, [name, ...words], options, run);
      if (!options.has("remove")) throw new Refusal("Missing -create, -show, -execute or -remove");
      scripts.delete(name);
      return [`Removed script ${name}.`];
    },
  };
}

/** The script starts in the caller's context, and gives it back. */
function execute(cli: Cli, lines: string[], values: string[], options: Arguments["options"], run: Run): Reply {
  if (cli.scriptDepth >= MAX_NESTING) throw new Refusal(`Scripts are nested more than ${MAX_NESTING} deep`);
  const { contextIds } = cli;
  const replies: Reply[] = [];
  cli.scriptDepth++;
  for (const line of lines) {
    const reply = runWithValues(cli, line, values, run);
    replies.push(reply);
    if (reply.ends || (reply.failed && !options.has("force"))) break;
  }
  cli.scriptDepth--;
  cli.contextIds = contextIds;
  return {
    lines: replies.flatMap((reply) => (reply.failed || options.has("verbose") ? reply.lines : [])),
    failed: replies.some(({ failed }) => failed),
    ends: replies.at(-1)?.ends,
  };
}

/** `$0` is the file's name and `$1` the first argument. `\$` is left for the parser, which makes it a dollar. */
function runWithValues(cli: Cli, line: string, values: string[], run: Run): Reply {
  let missing: string | undefined;
  const filled = line.replace(/^\s*#.*|\\.|\$(\d+)/g, (whole, number: string | undefined) => {
    const value = number === undefined ? whole : values[Number(number)];
    if (value === undefined) missing ??= whole;
    return value ?? "";
  });
  return missing ? refusalReply(cli, `The script has no argument ${missing}`) : run(cli, filled);
}
