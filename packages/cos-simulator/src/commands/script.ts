import type { Cli } from "../cli.ts";
import { quote, Refusal } from "../command-line.ts";
import { TYPES } from "../schema.ts";
import type { ConfigObject } from "../tree.ts";
import { type Command, table } from "./command.ts";
import { displayValue } from "./show.ts";

export const script: Command = {
  summary: "List, create, show or remove script files.",
  usage: "[-create] [-show] [-remove] [-name=<File>]",
  details: "\n-create writes the configuration as commands, to a file or with -show to the console.",
  writes: (options) => options.size > 0 && !options.has("show"),
  run(cli, { options }): string[] {
    const { scripts, pending } = cli.firewall;
    if (options.size === 0) {
      const rows = [...scripts].map(([name, content]) => [name, "RAM", String(content.length)]);
      return table(["Name", "Storage", "Size (bytes)"], rows);
    }
    if (options.has("create") && options.has("show")) return toCommands(cli, pending);
    const name = options.get("name") ?? "";
    if (!/^[\w.-]{1,16}$/.test(name)) throw new Refusal("Invalid -name: use 1 to 16 letters, digits, _, . or -");
    if (options.has("create")) {
      scripts.set(name, Buffer.from(`${toCommands(cli, pending).join("\r\n")}\r\n`));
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

function toCommands(cli: Cli, parent: ConfigObject): string[] {
  return parent.children.flatMap((object, position) => {
    const naming = TYPES[object.type]?.naming;
    const identifier = naming ? String(position + 1) : quote(object.properties.Name ?? "");
    const words = [
      naming === "singleton" ? "set" : "add",
      object.type,
      ...(naming ? [] : [identifier]),
      ...Object.keys(object.properties)
        .filter((name) => naming || name !== "Name")
        .map((name) => `${name}=${quote(displayValue(cli, object, name))}`),
      ...(object.disabled ? ["-disable"] : []),
      ...(naming === "singleton" ? [] : ["-silent -force"]),
    ];
    const inner = toCommands(cli, object);
    return [words.join(" "), ...(inner.length > 0 ? [`cc ${object.type} ${identifier}`, ...inner, "cc .."] : [])];
  });
}
