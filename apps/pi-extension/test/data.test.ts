import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { largeConfiguration } from "@pi-clavister/cos-simulator";
import { runPi } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { call, EXTENSION, startRig } from "./rig.ts";

const configuration = largeConfiguration({ rules: 1500, addresses: 10 });

test("a codemode script gets every row, and match is applied before the cap", async () => {
  await using rig = await startRig({ configuration });
  const path = join(rig.home.agentDirectory, "settings.json");
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), defaultTools: ["+codemode"] }));
  const code = `const { rows, output } = await tools.clavister_command({ command: "show IPPolicy" });
    const { results } = await tools.clavister_command({ command: "/list" });
    return [rows.filter((row) => /^rule\\d/.test(row.Name)).length, output.includes("rule1499"), results[0].firewalls[0].host];`;
  const { toolResults } = await rig.agent([
    { tool: "codemode", args: { code } },
    call("show IPPolicy", { match: "rule1499" }),
  ]);
  expect(toolResults.at(-2).text.replace(/\s/g, "")).toContain('[1500,true,"127.0.0.1"]');
  expect(toolResults.at(-1).text).toMatch(/^ *# +Name .*\n[ -]+\n.*rule1499.*\n+.*match left out 15\d\d of/);
});

test("the model is told how an apply, a deploy and a rollback ended", async () => {
  await using rig = await startRig({ settings: { reconfigureWaitMs: 50 } });
  rig.simulator.console(["add IP4Address first Address=192.0.2.7"]);
  writeFileSync(join(rig.home.path, "bad.sgs"), "add IP4Address second NoSuchProperty=1");
  const lines = ["apply --yes", "deploy --yes --file bad.sgs", "rollback --dry-run", "rollback --yes", "changes"];
  await runPi(rig.home, { args: [...EXTENSION, "-p", ...lines.map((line) => `/clavister ${line}`), "go"] });
  const told = JSON.stringify(rig.home.model.requests[0].messages).match(/The user ran [^"]*/g);
  expect(told).toEqual([
    expect.stringMatching(/clavister apply\. default: Committed/),
    expect.stringMatching(/clavister deploy\. default: (not sent|rejected)/),
    expect.stringMatching(/clavister rollback\. default: Committed/),
  ]);
});
