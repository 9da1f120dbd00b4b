import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, lacks, runProcess, startSshd } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { OLD_KEY, RELEASED, releasedJson, startUpgradedHome } from "./upgraded-home.ts";

const BACKUP = "2027-01-05T04-36-18.686Z";
const BEFORE_DEPLOY = "2027-01-05T04-36-28.424Z";
const NOTHING_PENDING = "There are no changes.";

const names = (objects) => objects.map(({ name }) => name).sort();

test("the settings open, with their tags, peers and bastion, and the saved password logs in", async () => {
  await using home = await startUpgradedHome();
  const { code, stdout } = await home.cli("list");
  expect([code, ...stdout.replace(/:\d+/g, "").replace(/ +/g, " ").trim().split("\n")]).toEqual([
    0,
    "default admin@127.0.0.1",
    "branch admin@127.0.0.1 branch,se via 127.0.0.1",
    "hq-a admin@127.0.0.1 core peer hq-b",
    "hq-b admin@127.0.0.1 core peer hq-a",
  ]);
  delete home.env.FIREWALL_PASSWORD;
  expect(await home.cli("run", "stats")).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Uptime/m) });
});

test("the backups are a history, which diff, --from and report read", async () => {
  await using home = await startUpgradedHome();
  const [{ versions }] = await home.json("history");
  expect(versions.map(({ number, changes }) => [number, ...names(changes)])).toEqual([
    [3, "shop", "shop_in", "site_b"],
    [2, "web_server"],
    [1, "printer"],
  ]);
  const drift = await home.cli("diff");
  expect(drift).toMatchObject({ code: 1, stdout: expect.stringContaining(`(1 changed, 4 added) between ${BACKUP}`) });
  const verdictIn = async (from) =>
    (await home.json("trace", "198.51.100.9", "192.0.2.20", "tcp/443", "--from", from))[0].flows[0].verdict;
  expect([await verdictIn(BEFORE_DEPLOY), await verdictIn("@3")]).toEqual(["deny", "allow"]);

  expect((await home.cli("report", "--since", "2027-01-01", "--out", "review.html")).code).toBe(0);
  const page = readFileSync(join(home.path, "review.html"), "utf8");
  expect(page).toContain("IP4Address printer Address=192.168.1.40");
  expect(page + drift.stdout).not.toContain(OLD_KEY);
});

test("rollback undoes its deploy, and revert its apply and its typed commit", async () => {
  await using home = await startUpgradedHome();
  expect(await home.cli("rollback", "--yes")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`Undoes the deploy of ${BEFORE_DEPLOY}`),
  });
  for (const version of ["1", "2"]) expect((await home.cli("revert", version, "--yes")).code).toBe(0);
  expect(await home.json("diff", BACKUP)).toMatchObject([{ drift: false, changes: [] }]);
});

test("rollback undoes its deploy to a pair, on both nodes", async () => {
  await using home = await startUpgradedHome();
  const holdsIt = () => [home.pair.master, home.pair.slave].map((node) => node.committedXml.includes("192.0.2.53"));
  expect(holdsIt()).toEqual([true, true]);
  expect((await home.cli("rollback", "--tag", "core", "--yes")).code).toBe(0);
  expect(holdsIt()).toEqual([false, false]);
});

test("every entry of the log is read, and new ones follow", async () => {
  await using home = await startUpgradedHome();
  const lines = readFileSync(join(home.path, ".pi/agent/clavister-log/2027-01.jsonl"), "utf8").trim().split("\n");
  // A change has two lines with one id, of which the later holds.
  const stored = new Map(lines.map(JSON.parse).map(({ version, id, ...entry }, at) => [id ?? at, entry]));
  expect(stored.size).toBe(127);
  expect((await home.json("log"))[0].entries).toEqual([...stored.values()]);
  await home.cli("run", "ha");
  expect((await home.json("log"))[0].entries).toHaveLength(128);
});

test("the export shows no drift, and can be edited and deployed; the audit serves as a baseline", async () => {
  await using home = await startUpgradedHome();
  expect((await home.cli("diff", "default.sgs")).code).toBe(0);
  expect((await home.cli("uses", "shop", "--from", "default.sgs")).stdout).toContain("shop_in");
  const edited = readFileSync(join(RELEASED, "default.sgs"), "utf8").replace("192.168.1.40", "192.168.1.41");
  writeFileSync(join(home.path, "edited.sgs"), edited);
  const desired = ["--desired", "edited.sgs", "--base", "default.sgs"];
  expect(await home.json("plan", ...desired)).toMatchObject([{ changes: [{ kind: "changed", name: "printer" }] }]);
  expect((await home.cli("deploy", ...desired, "--yes")).code).toBe(0);
  expect(home.main.committedXml).toContain("192.168.1.41");
  expect(home.main.committedXml).toContain(OLD_KEY);

  home.main.console(["add IP4Address spare Address=192.0.2.77", "activate", "commit"]);
  expect(names(releasedJson("audit.json").findings)).toEqual(["printer", "site_b", "ssh_mgmt"]);
  expect(names((await home.json("audit", "--baseline", "audit.json"))[0].findings)).toEqual(["spare"]);
});

test.skipIf(lacks("script"))("what its killed deploy left is named, and removed on request", async () => {
  await using home = await startUpgradedHome();
  home.main.console(["add IP4Address half Address=192.0.2.30", "add IP4Address other_half Address=192.0.2.31"]);
  const command = `exec "${process.execPath}" "${CLI}" deploy --file shop.sgs`;
  const options = { cwd: home.path, env: home.env, input: "yes\r" };
  const { code, stdout } = await runProcess("script", ["-qec", command, "/dev/null"], options);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/half.*other_half.*\[y\/N\]/s)]);
  expect(home.main.console(["show -changes"])).toBe(NOTHING_PENDING);
});

test.skipIf(lacks("sshd")).each([
  ["is committed", "192.0.2.40", 0],
  ["is not committed if other values are running", "192.0.2.41", 6],
])("the activation that it left open behind a bastion %s", async (_, address, code) => {
  await using gate = await startSshd();
  await using home = await startUpgradedHome(gate);
  // Another process activates, as that release did. Its own record goes elsewhere.
  home.env.CLAVISTER_STATE_DIR = join(home.path, "elsewhere");
  await home.cli("run", "--firewall", "branch", `add IP4Address till Address=${address}`, "activate");
  delete home.env.CLAVISTER_STATE_DIR;
  const [path] = globSync(join(home.path, ".pi/clavister-state/activations/*.json"));
  const times = { activatedAt: Date.now(), rollbackAt: Date.now() + 30_000 };
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...times }));

  const result = await home.cli("run", "--firewall", "branch", "commit");
  expect(result.code, result.stderr).toBe(code);
  expect(home.branch.committedXml.includes("till")).toBe(code === 0);
});
