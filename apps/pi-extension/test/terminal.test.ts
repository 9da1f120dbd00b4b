import { visibleWidth } from "@earendil-works/pi-tui";
import { lacks, waitUntil } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { callHeader } from "../src/tool/header.ts";
import { call, EXTENSION, startRig } from "./rig.ts";

const theme = { fg: (_, text) => `\x1b[31m${text}\x1b[39m`, bold: (text) => text };
const header = (args, width, knownNames = []) =>
  callHeader("clavister_command", args, theme, { knownNames }).render(width);

test.each([1, 20, 61])("a header of 2048 wide characters fits %i columns", (width) => {
  const rows = header({ command: "防火墙🔥 x".repeat(293), context: "A".repeat(300) }, width);
  expect(Math.max(...rows.map(visibleWidth))).toBeLessThanOrEqual(width);
  if (width > 1) expect(rows.join("").match(/防/g)).toHaveLength(293);
});

test("a header hides secrets and escapes, even in unfinished arguments, and names one firewall of several", () => {
  expect(header({ command: 'set User a\x1b[2J Password="half a sec' }, 80).join()).toMatch(
    /a\\x1b\[2J Password="?\[REDACTED\]/,
  );
  expect(header({}, 80, ["default", "branch"])[0]).toContain("default");
  expect(header({ command: 7 }, 80, ["default"]).join()).not.toContain("default");
});

describe.skipIf(lacks("tmux"))("in the terminal UI", () => {
  test("Pi lists the extension by its name", async () => {
    await using rig = await startRig();
    await using pi = await rig.terminal();
    expect(await pi.waitFor("[Extensions]")).toMatch(/\[Extensions\]\s+clavister/);
  });

  test("the header shows at once, results collapse, and the footer follows the commit", async () => {
    let release;
    const change = "set PSK branch_psk PSKAscii=typed-key-77";
    const answers = {
      [change]: (session) => {
        release = () => session.print(["Modified."]);
      },
    };
    await using rig = await startRig({ answers, settings: { reconfigureWaitMs: 50 } });
    await using pi = await rig.terminal({
      columns: 60,
      rows: 90,
      turns: [call(change), call("show IP4Address"), call("activate")],
    });
    pi.submit("go");
    await pi.waitFor(/clavister_command\s+> set PSK branch_psk PSKAscii=\[REDACTED\]/);
    await waitUntil(() => release);
    release();
    const collapsed = await pi.waitFor(/All done\..*Clavister fw1: commit owed, or rollback in \d+ s/s);
    expect(collapsed).toMatch(/more lines, ctrl\+o to expand/);
    expect(collapsed).not.toMatch(/branch_net|typed-key/);
    pi.press("C-o");
    await pi.waitFor("branch_net");
    pi.submit("/clavister run commit");
    await pi.waitFor(/Committed changes\..*Clavister fw1\s*$/s);
    pi.type("/clavister disc");
    await pi.waitFor("operate · Close");
    pi.press("Tab");
    await pi.waitFor(/^\/clavister disconnect/m);
    pi.press("Enter");
    expect(await pi.waitFor("Disconnected.")).toContain("Committed changes.");
    await waitUntil(() => !pi.screen().includes("Clavister fw1"));
  });

  test("a resumed session shows its calls, redacted", async () => {
    await using rig = await startRig();
    await rig.agent([call("set PSK branch_psk PSKAscii=typed-key-77")]);
    await using pi = await rig.terminal({ args: [...EXTENSION, "--continue"] });
    expect(await pi.waitFor("> set PSK branch_psk PSKAscii=[REDACTED]")).not.toContain("typed-key");
  });

  test("apply asks with Cancel preselected, counts down, holds the keyboard, and Escape stops it short of the commit", async () => {
    await using rig = await startRig({
      settings: { reconfigureWaitMs: 100_000, validationTimeoutMs: 200_000 },
      validationTimeoutMs: 200_000,
    });
    await using pi = await rig.terminal();
    pi.submit("/clavister run add IP4Address new Address=192.0.2.7");
    await pi.waitFor("Added IP4Address new.");
    pi.paste("/clavister apply ");
    pi.press("Enter");
    await pi.waitFor(/\+ +IP4Address +new.*default: Activate these changes\?\s+→ Cancel/s);
    pi.press("Down", "Enter");
    await pi.waitFor(/Waiting \d+ s for the new rules\. Rollback in \d+ s/);
    pi.submit("/clavister run commit");
    pi.press("Escape");
    await pi.waitFor(/No commit was sent\..*will roll back in/s);
    pi.paste("/reload ");
    pi.press("Enter");
    await pi.waitFor('"default" was activated and not committed');
    expect(rig.lines().at(-1)).toBe("activate");
  });

  test("a result is folded to the terminal, and the firewall's own text is left alone", async () => {
    const reply = `left${" ".repeat(20)}middle${" ".repeat(25)}right`;
    await using rig = await startRig({ answers: { wide: (session) => session.print([reply]) } });
    await using pi = await rig.terminal({ columns: 60, rows: 120 });
    pi.submit("/clavister run wide");
    await pi.waitFor(/left {20}middle/);
    pi.paste("/clavister help ");
    pi.press("Enter");
    await pi.waitFor(/^ {3}reach {7}List what .*\n {15}where that ends up/m);
  });

  test("names are completed from the configuration that was last read", async () => {
    await using rig = await startRig();
    await using pi = await rig.terminal();
    pi.submit("/clavister reach internet lan_net tcp/445");
    await pi.waitFor("Nothing of that is allowed");
    pi.type("/clavister reach internet web_s");
    await pi.waitFor("web_server");
  });
});
