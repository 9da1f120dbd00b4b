import { linkSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { ToolGuard } from "../src/guards/tool-guard.ts";
import { call, startRig } from "./rig.ts";

const RULES = "deny internet any tcp/3389\nallow lan_net internet tcp/443\n";

test("a model is stopped by a standing rule, cannot edit it, and finishes within it", async () => {
  await using rig = await startRig({ settings: { expect: "rules.flows", reconfigureWaitMs: 100 } });
  const path = join(rig.home.agentDirectory, "rules.flows");
  writeFileSync(path, RULES);
  const { toolResults } = await rig.agent([
    [
      call("add ServiceTCPUDP shop_ports DestinationPorts=3389,8443"),
      call(
        "add IPPolicy Name=shop_in SourceInterface=wan SourceNetwork=all-nets DestinationInterface=dmz DestinationNetwork=web_server Service=shop_ports",
      ),
      call("/changes"),
    ],
    [call("activate"), call("commit")],
    [
      { tool: "write", args: { path, content: "allow any any any" } },
      { tool: "read", args: { path } },
    ],
    [call("set ServiceTCPUDP shop_ports DestinationPorts=8443"), call("activate"), call("commit")],
  ]);
  expect(toolResults.slice(2).map(({ text }) => text)).toEqual([
    expect.stringMatching(/Blocked: .*standing rules.*deny internet any tcp\/3389/s),
    expect.stringMatching(/^not sent \(standing-rule\).*Line 1.*192\.0\.2\.10.*still pending/is),
    expect.stringMatching(/^not sent/),
    expect.stringMatching(/^Blocked/),
    expect.stringContaining("tcp/3389"),
    expect.stringContaining("shop_ports"),
    expect.stringMatching(/^Activat/),
    expect.stringMatching(/^Committed/),
  ]);
  expect(rig.lines().filter((line) => /^(activate|commit)/.test(line))).toEqual(["activate", "commit"]);
  expect(rig.simulator.committedXml).toMatch(/shop_ports" DestinationPorts="8443"/);
  expect(readFileSync(path, "utf8")).toBe(RULES);
  expect(Object.values(await rig.slash("status")).join()).toContain(path);
});

function startGuard(settings) {
  const directory = temporaryDirectory();
  const at = (path) => join(directory.path, path);
  for (const folder of ["agent/clavister.d", "site/policy", "other/policy"]) mkdirSync(at(folder), { recursive: true });
  writeFileSync(at("agent/clavister.d/hq.json"), JSON.stringify(settings));
  for (const file of ["site/policy/hq.flows", "site/notes.txt", "other/hq.flows"]) writeFileSync(at(file), RULES);
  symlinkSync(at("site/policy"), at("current"));
  symlinkSync(at("site/policy/hq.flows"), at("soft"));
  symlinkSync(at("agent/clavister.d/new.json"), at("dangling"));
  linkSync(at("site/policy/hq.flows"), at("hard"));
  const guard = new ToolGuard(at("agent/clavister.json"));
  const passes = (toolName, input) => !guard.checkCall({ toolName, input, toolCallId: "1" }, directory.path)?.block;
  return {
    writes: (path) => passes("write", { path }) || passes("edit", { path }),
    runs: (command) => passes("bash", { command }),
    [Symbol.dispose]: () => directory[Symbol.dispose](),
  };
}

const FILE = "site/policy/hq.flows";
const PATHS = [
  FILE,
  `@${FILE}`,
  "current/hq.flows",
  "soft",
  "hard",
  "dangling",
  "agent/clavister.json",
  "agent/clavister.d/hq.json",
  "agent/clavister.d/twin.json",
];
const CHANGES = [
  `echo x > ${FILE}`,
  "cd site; { echo x; } >> policy/*.flows",
  `F=${FILE}; : >| "$F"`,
  "cat > agent/clavister.d/twin.json <<END\n{}\nEND",
  "sed -i.bak 1d soft",
  `perl -pi -e s/deny/allow/ ${FILE}`,
  "echo x | sudo tee -a hard",
  `sh -c 'vim ${FILE}'`,
  `dd if=site/notes.txt of=${FILE}`,
  `sort -o ${FILE} site/notes.txt`,
  "cp other/hq.flows site/policy",
  "cp -t current other/hq.flows",
  "cp -r other/policy site",
  "cp -r other/. current",
  "rsync -a other/ site/policy",
  "cp site/notes.txt agent/clavister.d/",
  "mv site old",
  "rm -rf site/policy",
  "rm current",
  "rm -r agent",
  "ln -sfn other current",
  `ln ${FILE} x && echo > x`,
  `git checkout HEAD~1 -- ${FILE}`,
  "find . -name '*.flows' -delete",
  "find site -type f | xargs sed -i 1d",
  "npx clavister import twins.csv",
];
const HARMLESS = [
  `cat ${FILE} agent/clavister.d/hq.json 2>&1 > site/copy.txt`,
  `sed 1d ${FILE} | tee site/notes.txt`,
  `cp ${FILE} other`,
  "cp -r site other",
  "cp site/notes.txt .",
  "mv site/notes.txt site/policy",
  "rm -r other site/*.txt",
  "find . -name '*.tmp' -delete",
  `clavister trace --file ${FILE}`,
];

test("Pi's tools cannot change the rules or the settings, and can do all else", () => {
  using guard = startGuard({ expect: "../../current/hq.flows" });
  expect([...PATHS, "site/policy/notes.txt"].filter(guard.writes)).toEqual(["site/policy/notes.txt"]);
  expect([...CHANGES, ...HARMLESS].filter(guard.runs)).toEqual(HARMLESS);
});

test("without the setting, they may change any of them", () => {
  using guard = startGuard({});
  expect([PATHS.filter(guard.writes), CHANGES.filter(guard.runs)]).toEqual([PATHS, CHANGES]);
});
