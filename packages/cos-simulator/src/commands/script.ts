import { Refusal } from "../command-line.ts";
import { toScript } from "../script-writer.ts";
import { type Command, table } from "./command.ts";

export const script: Command = {
  summary: "List, create, show or remove script files.",
  usage: "[-create] [-show] [-remove] [-name=<File>]",
  details: "\n-create writes the configuration as commands, to a file or with -show to the console.",
  writes: (options) => options.size > 0 && !options.has("show"),
  run(cli, { options }): string[] {
    const { scripts, pending, quirks } = cli.firewall;
    if (options.size === 0) {
      const rows = [...scripts].map(([name, content]) => [name, "RAM", String(content.length)]);
      return table(["Name", "Storage", "Size (bytes)"], rows);
    }
    if (options.has("create") && options.has("show")) return toScript(pending, quirks);
    const name = options.get("name") ?? "";
    if (!/^[\w.-]{1,16}$/.test(name)) throw new Refusal("Invalid -name: use 1 to 16 letters, digits, _, . or -");
    if (options.has("create")) {
      scripts.set(name, Buffer.from(`${toScript(pending, quirks).join("\r\n")}\r\n`));
      return [`Created script ${name}.`];
    }
    const content = scripts.get(name);
    if (!content) throw new Refusal(`Script "${name}" not found`);
    if (options.has("show")) return content.toString().trimEnd().split("\r\n");
    if (!options.has("remove")) throw new Refusal("Missing -create, -show or -remove");
    scripts.delete(name);
    return [`Removed script ${name}.`];
  },
};
