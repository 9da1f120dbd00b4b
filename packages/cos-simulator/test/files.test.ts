import { once } from "node:events";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startSimulator } from "../src/index.ts";
import { connect } from "./terminal.ts";

/** Answers each packet of an SCP exchange with the next step, and returns all that the simulator sent. */
async function scp(simulator, command, steps, account = simulator.admin) {
  const { client } = await connect(simulator, account);
  const channel = await promisify(client.exec).call(client, command);
  let received = "";
  const next = () => (steps.length > 0 ? channel.write(steps.shift()) : channel.end());
  channel.on("data", (chunk) => {
    received += chunk;
    if (channel.writable) next();
  });
  if (command.includes("-f")) next();
  await once(channel, "close");
  client.end();
  return received;
}

const upload = (simulator, path, text, account) =>
  scp(simulator, `scp -t ${path}`, [`C0600 ${text.length} f\n`, `${text}\0`], account);

test.each([
  ["a long name", {}, "script/thirteen_char.sgs", "admin", "at most 16"],
  ["another ending", {}, "script/a.txt", "admin", "<name>.sgs"],
  ["another folder", {}, "config.bak", "admin", "script/"],
  ["an auditor", {}, "script/a.sgs", "auditor", "Permission denied"],
  ["the switch", { upload: "refused" }, "script/a.sgs", "admin", "not supported"],
])("an upload is refused for %s", async (_name, quirks, path, account, reason) => {
  await using fw = await startSimulator({ quirks });
  expect(await upload(fw, path, "stats", fw[account])).toContain(reason);
  expect(fw.console(["ls script"])).toBe("");
});

test("a cut upload leaves no file", async () => {
  await using fw = await startSimulator();
  await scp(fw, "scp -t script/a.sgs", ["C0600 9 a.sgs\n"]);
  expect(fw.console(["ls script"])).toBe("");
});

test("a script takes arguments and forward references, and stops at the first error unless forced", async () => {
  await using fw = await startSimulator();
  const text =
    '# $9\nadd IP4Group g Members=a\r\nadd IP4Address a Address=$1 Comments="$0 \\$1"\nnope\nadd PSK late\ncc RoutingTable main\n';
  expect(await upload(fw, "script/twelve_chars.sgs", text)).toBe("\0\0\0");
  const execute = (rest, ...after) =>
    fw
      .console(["reject -all", `script -execute -name=twelve_chars.sgs ${rest}`, ...after])
      .split("\n")
      .slice(1);
  expect(execute("")).toEqual(["Error: The script has no argument $1."]);
  expect(execute("10.0.0.1")).toEqual(['Error: Unknown command "nope".']);
  expect(fw.console(["show IP4Address a", "show PSK late"])).toMatch(
    /10\.0\.0\.1.*twelve_chars\.sgs \$1\n.*not found/s,
  );
  expect(execute("10.0.0.1 -force -verbose", "add PSK at_root")).toEqual([
    "Added IP4Group g.",
    "Added IP4Address a.",
    'Error: Unknown command "nope".',
    "Added PSK late.",
    "Added PSK at_root.",
  ]);
});

test("a script that runs itself ends", async () => {
  await using fw = await startSimulator();
  await upload(fw, "script/a.sgs", "script -execute -name=a.sgs");
  expect(fw.console(["script -execute -name=a.sgs"])).toContain("nested more than 5");
});

test.each([
  [{}, { script: true, backup: false, secret: true }],
  [{ scriptHolds: "committed" }, { script: false, backup: false, secret: true }],
  [{ backupHolds: "pending" }, { script: true, backup: true, secret: true }],
  [{ backupSecrets: "masked" }, { script: true, backup: false, secret: false }],
])("what files hold with %o", async (quirks, expected) => {
  await using fw = await startSimulator({ quirks });
  const script = fw.console(["add PSK unsaved -silent", "script -create -show"]);
  const backup = await scp(fw, "scp -f config.bak", ["\0", "\0", "\0"]);
  expect({
    script: script.includes("unsaved"),
    backup: backup.includes("unsaved"),
    secret: backup.includes("Glacier"),
  }).toEqual(expected);
});

test.each([
  ["several", "opened"],
  ["one", "refused"],
])("with %s channels, a second is %s", async (channels, expected) => {
  await using fw = await startSimulator({ quirks: { channels } });
  const { client } = await connect(fw);
  const open = () =>
    promisify(client.exec)
      .call(client, "stats")
      .then(
        () => "opened",
        () => "refused",
      );
  expect([await open(), await open()]).toEqual(["opened", expected]);
});
