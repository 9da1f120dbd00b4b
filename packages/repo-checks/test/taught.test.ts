import { repositoryRoot } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { isKnownVerb } from "../../cos-cli-framing/src/index.ts";
import { TOOL_DESCRIPTION } from "../../subcommands/src/tool.ts";
import { find, read, startUser } from "./workspace.ts";

const VALUES = {
  "<command>": "routes",
  "<Type>": "IP4Address",
  "<name>": "web_server",
  "<new>": "taught",
  "<tunnel>": "branch_vpn",
  "<psk>": "branch_psk",
  "<network>": "lan_net",
  "<interface>": "lan",
  "<source>": "192.168.1.5",
  "<destination>": "192.0.2.10",
  "<port>": "443",
  "<src>": "192.168.1.5",
  "<dst>": "192.0.2.10",
  "<day>": "2099-01-01",
  "<host>": "192.0.2.30",
  "<address>": "45.1.2.3",
  "<firewall>": "default",
  "<other>": "b29",
  "<subcommand>": "allow",
  "<version>": "1",
  "<service>": "icmp",
  "<name|address|port>": "443",
};
const PROPERTIES = {
  Address: "192.0.2.7",
  DestinationPorts: "25",
  Name: "taught",
  Interface: "lan",
  Network: "lan_net",
  Service: "http",
};
/** The simulator's words for a line that it cannot parse. An object that it lacks is no fault of the text. */
const NOT_UNDERSTOOD = /Unknown (command|option|object type|property)|Missing |Usage|bad-command/;
/** These are taught as mistakes, or name a command without being one. */
const NOT_A_COMMAND = /NoSuchType|…|\[REDACTED\]|^\S+$|^(log|history|trace) |^script -(create|execute)$|^reject -all$/;

const fill = (text) =>
  text
    .replace(/<[^>]+>/g, (placeholder) => VALUES[placeholder] ?? placeholder)
    .replace(/\[([^\]]+)\]/g, "$1")
    .replace(
      /(\w+)=(?= |$)/g,
      (_, name) => `${name}=${PROPERTIES[name] ?? PROPERTIES[name.replace(/^(Source|Destination)/, "")]}`,
    );

function taughtIn(page) {
  const text = read(page);
  const spans = text.replace(/^```.*?^```/gms, "").match(/`[^`]+`/g) ?? [];
  const all = spans.map((span) => span.slice(1, -1).replace(/\s+/g, " "));
  const isForModel = (line) => page.endsWith("SKILL.md") && line.startsWith("/");
  return all.filter((line) => isForModel(line) || (isKnownVerb(line.split(" ")[0]) && !NOT_A_COMMAND.test(line)));
}

test("the simulator understands each command that the tool's text, the skill and the docs teach", async () => {
  const inTool = TOOL_DESCRIPTION.match(/(?:\b(?:help <|show <|add \w)|(?<= )\/\w)[^,;.]*/g);
  const pages = find("{README.md,docs/*.md,apps/pi-extension/skills/*/SKILL.md}").filter(
    (page) => !/ssh-run|performance/.test(page),
  );
  const commands = [...new Set([...inTool, ...pages.flatMap(taughtIn)])];
  expect(commands).toEqual(expect.arrayContaining(["/audit", "show HighAvailability", "help -category=TYPES <Type>"]));

  await using user = await startUser();
  const calls = commands.map((command) => ({ tool: "clavister_command", args: { command: fill(command) } }));
  const { toolResults } = await user.pi(["-e", repositoryRoot, "--mode", "json", "go"], { turns: calls });
  expect(toolResults).toHaveLength(commands.length);
  expect(
    toolResults.flatMap(({ text, isError }, at) =>
      isError && NOT_UNDERSTOOD.test(text) ? `${commands[at]}: ${text}` : [],
    ),
  ).toEqual([]);
});
