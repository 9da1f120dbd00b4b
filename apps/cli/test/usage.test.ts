import { gzipSync } from "node:zlib";
import { runProcess } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { hitsIn, stored, WEB } from "./log-lines.ts";
import { MAIN, startRig } from "./rig.ts";

test("usage reads rotated files, the setting's pattern and standard input alike", async () => {
  await using rig = await startRig({ settings: { trafficLog: "../../fw.log*" } });
  const lines = [1, 2, 3].flatMap((day) =>
    rig.simulator.send({ ...WEB, sourcePort: 4000 + day }, { time: `2026-12-0${day}T10:00:00Z` }),
  );
  rig.write("fw.log.1.gz", gzipSync(stored("fw", lines.slice(0, 3))));
  rig.write("fw.log", `Dec  2 10:00:00 mail postfix[1]: connect\r\n${stored("fw", lines.slice(3))}`);
  const runs = await Promise.all([
    rig.cli("usage", "--json"),
    rig.cli("usage", "--json", "--log", "fw.log", "fw.log.1.gz", "--log", "fw.log"),
    runProcess(process.execPath, [MAIN, "usage", "--json", "--log", "-"], {
      ...rig.processOptions,
      input: stored("fw", lines),
    }),
  ]);
  expect(runs.map((run) => [run.code, hitsIn(run)])).toEqual(Array(3).fill([0, 3]));
  expect(JSON.parse(runs[0].stdout)).toMatchObject({
    lines: { read: 7, used: 6 },
    period: { from: "2026-12-01T10:00:00.000Z", to: "2026-12-03T10:00:00.000Z", days: 2 },
    agreement: { agreed: 3, unknown: 0, disagreed: 0 },
  });
});

test("a file that is not text is refused, and never passed over", async () => {
  await using rig = await startRig();
  const text = stored("fw", rig.simulator.send(WEB));
  rig.write("fw.log", `${"\0".repeat(500)}\n${text}`);
  rig.write("packed.1", gzipSync(text));
  rig.write("windows.txt", Buffer.from(`\ufeff${text}`, "utf16le"));
  const runs = await Promise.all(
    ["packed.1", "windows.txt"].map((other) => rig.cli("usage", "--log", "fw.log", other)),
  );
  expect(runs.map(({ code, stderr }) => [code, /(\w+\.\w+) is not text/.exec(stderr)?.[1]])).toEqual([
    [2, "packed.1"],
    [2, "windows.txt"],
  ]);
});

test("a disagreement exits with 1, and a log that cannot be used with 2", async () => {
  await using rig = await startRig();
  const lines = rig.simulator.send(WEB, { time: Date.now() + 60_000 });
  rig.write("odd.log", stored("fw", lines).replaceAll("destport=443", "destport=444"));
  rig.write("mail.log", "Dec  2 10:00:00 mail postfix[1]: connect\n");
  rig.write("cut.gz", gzipSync(stored("fw", lines)).subarray(0, 60));
  const runs = await Promise.all(
    ["odd.log", "mail.log", "cut.gz", "none.log", "."].map((log) => rig.cli("usage", "--log", log)),
  );
  expect(runs.map(({ code, stdout, stderr }) => [code, stdout + stderr])).toEqual([
    [1, expect.stringMatching(/1 disagreed[\s\S]*1 allowed by lan_https, such as .* tcp\/444/)],
    [2, expect.stringContaining("1 line, and none is a firewall's")],
    [2, expect.stringContaining("must be whole")],
    [2, expect.stringContaining("no such file")],
    [2, expect.stringContaining("directory")],
  ]);
  const { stdout } = await rig.cli("usage", "--log", "odd.log", "--share", "--json");
  expect(stdout).toContain("logged allow by IPPolicy");
  expect(stdout).not.toMatch(/lan_https|192\.168|198\.51/);
});
