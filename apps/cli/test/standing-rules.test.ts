import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { lacks, waitUntil, writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { MAIN, startRig } from "./rig.ts";

const BREACH = "set IPPolicy web_in Service=ssh";

async function startRuled() {
  const rig = await startRig({ settings: { expect: "../../rules.flows" } });
  rig.write("rules.flows", "deny internet any tcp/22\ndeny internet branch_net any\n");
  return rig;
}

test("neither --yes nor other settings lift a standing rule, and a file's plan knows it by --firewall", async () => {
  await using rig = await startRuled();
  rig.write("breach.sgs", BREACH);
  rig.write("saved.xml", rig.simulator.committedXml);
  writeSettings(join(rig.agent, "new.json"), rig.simulator);
  const results = [
    await rig.cli("plan", "--file", "breach.sgs", "--from", "saved.xml", "--firewall", "default"),
    await rig.cli("deploy", "--file", "breach.sgs", "--yes"),
    await rig.cli("run", BREACH, "activate", "commit"),
    await rig.cli("apply", "--yes", "--new-settings", join(rig.agent, "new.json")),
  ];
  for (const { stderr } of results) expect(stderr).toMatch(/not sent \(standing-rule\).*Line 1, deny internet/s);
  expect(JSON.parse((await rig.cli("changes", "--json")).stdout).breaches).toMatchObject([{ line: 1 }]);
  expect(rig.lines()).not.toContain("activate");
});

test.skipIf(lacks("script")).each(["apply", "run activate commit"])(
  "%s narrows a name only after a yes on a terminal",
  async (words) => {
    await using rig = await startRuled();
    rig.simulator.console(["set IP4Address branch_net Address=10.20.0.0/24"]);
    const unattended = await rig.cli(...words.replace("apply", "apply --yes").split(" "));
    expect(unattended.stderr).toMatch(/not sent \(standing-rule\).*Line 2: branch_net/s);

    const child = spawn(
      "script",
      ["-qec", `exec "${process.execPath}" "${MAIN}" ${words}`, "/dev/null"],
      rig.processOptions,
    );
    const exited = once(child, "exit");
    let screen = "";
    child.stdout.on("data", (chunk) => {
      screen += chunk;
    });
    await waitUntil(
      () => /Line 2: branch_net.*\[y\/N\]/s.test(screen),
      () => screen,
    );
    child.stdin.write("yes\r");
    expect(await exited).toEqual([0, null]);
    expect(rig.simulator.committedXml).toContain("10.20.0.0/24");
  },
);
