import type { Definition, JobGroup } from "./definition.ts";
import { type Menu, offered, optionsOf } from "./menu.ts";

const HEADINGS: Record<JobGroup, string> = {
  ask: "Ask",
  change: "Change",
  "look back": "Look back",
  operate: "Operate",
  "set up": "Set up",
};

function widest(texts: Iterable<string>): number {
  return Math.max(...[...texts].map(({ length }) => length));
}

function listSubcommands(menu: Menu, firewall: string): string[] {
  const subcommands = offered(menu);
  const width = widest(subcommands.keys());
  const groups = [...Map.groupBy(subcommands, ([, { job }]) => job)].flatMap(([job, members]) => [
    "",
    HEADINGS[job],
    ...members.map(([name, { summary }]) => `  ${name.padEnd(width)}  ${summary}`),
  ]);
  const more = `For the options of one: ${menu.prefix}help <subcommand>`;
  return [`Usage: ${menu.prefix}<subcommand>${firewall} [options]`, ...groups, "", more];
}

function describeOne(menu: Menu, name: string, subcommand: Definition, firewall: string): string[] {
  const { summary, operands, json } = subcommand;
  const options = new Map(
    [...optionsOf(subcommand, menu)].map(([option, { value, help }]) => [
      `--${option}${value ? ` <${value}>` : ""}`,
      help,
    ]),
  );
  const width = widest(options.keys());
  return [
    `Usage: ${menu.prefix}${name}${firewall} [options] ${operands?.usage ?? ""}`.trimEnd(),
    `${summary}.`,
    ...[...options].map(([option, help]) => `  ${option.padEnd(width)}  ${help}`),
    ...(json && menu.options?.json ? [`JSON fields: ${["firewall", "ok", ...json, "error"].join(", ")}`] : []),
  ];
}

/** Help on one subcommand, or the list of them all by job. */
export function describeUsage(menu: Menu, name = ""): string {
  const subcommand = offered(menu).get(name);
  const firewall = menu.starter === "cli" || subcommand?.targets === "none" ? "" : " [firewall]";
  return (subcommand ? describeOne(menu, name, subcommand, firewall) : listSubcommands(menu, firewall)).join("\n");
}
