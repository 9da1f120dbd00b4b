import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { largeConfiguration, startSimulator } from "@pi-clavister/cos-simulator";
import { repositoryRoot } from "@pi-clavister/test-kit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startRig } from "./rig.ts";

const REFUSED = /^\[firewall: \w+\]\nnot sent \(earlier-failure\)/;
const BAD = "add Nonsense x";

// One server for all cases, with the firewalls default, branch and big.
let rig;
let branch;
let big;
beforeAll(async () => {
  rig = await startRig();
  branch = await startSimulator({ reconfigureMs: 10 });
  big = await startSimulator({ reconfigureMs: 10, configuration: largeConfiguration({ rules: 300, addresses: 10 }) });
  rig.addFirewall("branch", branch);
  rig.addFirewall("big", big);
  await rig.connect("--allow-changes");
});
afterAll(async () => {
  await rig[Symbol.asyncDispose]();
  await Promise.all([branch.close(), big.close()]);
});

const textOf = ({ content }) => content[0].text;
const on = (firewall, command) => ["command", { firewall, command }];
const send = async (call) =>
  textOf(await rig.call(...(typeof call === "string" ? ["command", { command: call }] : call)));
const together = (...calls) => Promise.all(calls.map(send));
async function oneByOne(...calls) {
  const texts = [];
  for (const call of calls) texts.push(await send(call));
  return texts;
}
let added = 0;
const add = () => `add IP4Address host${++added} Address=192.0.2.${added}`;

describe.each([
  ["together", together],
  ["one at a time", oneByOne],
])("calls that come %s", (_how, run) => {
  test("keep their order, whichever tool they use and however they name the firewall", async () => {
    const edit = () => on("branch", add());
    const texts = await run(
      ...[edit(), edit(), edit(), ["changes", { firewall: "branch" }]],
      ...[edit(), "/changes branch", edit(), ["changes", { all: true }], edit(), ["log", {}]],
      on("branch", "reject -all"),
    );
    const counts = [3, 5, 7].map((at) => new Set(texts[at].match(/host\d+/g)).size);
    expect(counts).toEqual([3, 4, 5]);
    expect(texts[9]).toContain(`host${added} `);
  });

  test.each([
    ["rejected", BAD],
    ["not sent", ["command", { command: "delete IP4Address web_server", context: "IPRuleSet nope" }]],
    ["badly written", ["command", { command: BAD, contxt: "x" }]],
    ["for no known firewall", on("brunch", BAD)],
  ])("do not commit half a change after one that is %s, and the refusal lists the rest", async (_kind, failure) => {
    const [, , activate, commit] = await run(add(), failure, "activate", "commit");
    expect([activate, commit]).toEqual([expect.stringMatching(REFUSED), expect.stringMatching(REFUSED)]);
    expect(activate).toContain(`IP4Address host${added}`);
    expect(rig.simulator.committedXml).not.toContain(`"host${added}"`);
    expect((await run("activate", "commit"))[1]).toContain("Committed");
  });
});

test("an edit of unknown outcome is a failed change, on its own firewall only, and a failed read is none", async () => {
  await using slow = await startSimulator({ intercept: (line) => line === BAD });
  rig.addFirewall("slow", slow);
  const texts = await oneByOne(["command", { firewall: "slow", command: BAD, timeoutMs: 50 }], on("slow", "activate"));
  expect(texts).toEqual([expect.stringContaining("outcome unknown"), expect.stringMatching(REFUSED)]);
  expect((await oneByOne(add(), "show NoSuchType", "activate", "commit"))[3]).toContain("Committed");
  rmSync(join(rig.home.agentDirectory, "clavister.d/slow.json"));
});

test.each([[["changes", {}]], ["/changes"], ["show -changes"]])(
  "%j lets an activate go once it was delivered, and not from the same batch",
  async (review) => {
    await oneByOne(add(), BAD);
    expect((await together(review, "activate"))[1]).toMatch(REFUSED);
    expect((await oneByOne(BAD, review, "activate", "commit"))[3]).toContain("Committed");
  },
);

test("pending changes that were filtered, of another firewall or from before the failure do not count", async () => {
  const reviews = [
    ["changes", { match: "x" }],
    ["command", { command: "show -changes", match: "x" }],
    "/changes branch",
  ];
  expect((await oneByOne("/changes", BAD, ...reviews, "activate")).at(-1)).toMatch(REFUSED);
});

test("no result asks for a commit that is queued or done, and one that is owed is named", async () => {
  await send(["changes", { all: true }]);
  const names = ["default", "branch", "big"];
  const texts = await together(...[add(), "activate", "commit"].flatMap((line) => names.map((name) => on(name, line))));
  expect(texts.slice(-3)).toEqual(names.map(() => expect.stringContaining("Committed")));
  expect(texts.join()).not.toContain("owed");

  expect((await oneByOne(add(), "activate"))[1]).toContain("A commit is owed");
  const { structuredContent } = await rig.call(...on("branch", "about"));
  expect(structuredContent.notes).toEqual([expect.stringMatching(/^On firewall default: A commit is owed/)]);
  await send("commit");
});

test("both forms of a large answer are capped, and say how to get the rest", async () => {
  for (const call of [on("big", "show IPPolicy"), ["export", { firewall: "big" }], ["export", { all: true }]]) {
    const { content, structuredContent } = await rig.call(...call);
    expect(Buffer.byteLength(content[0].text)).toBeLessThanOrEqual(24_000);
    expect(JSON.stringify(structuredContent).length).toBeLessThan(26_000);
    expect(structuredContent).toEqual({ output: content[0].text, notes: [expect.stringContaining("too large")] });
    expect(content[0].text).toMatch(/rule299|truncated.*with match/s);
  }
});

test("both forms obey match, hold the answer once, and name the firewall", async () => {
  for (const [name, input] of [on("big", "show IPPolicy"), ["export", { firewall: "big" }]]) {
    const { content, structuredContent } = await rig.call(name, { ...input, match: "rule299" });
    for (const form of [content[0].text, JSON.stringify(structuredContent)]) {
      expect(form.match(/rule\d+/g)).toEqual(["rule299"]);
      expect(form).toMatch(/firewall\W+big.*match left out/s);
    }
  }
  const { structuredContent } = await rig.call("export", {});
  expect(structuredContent).toEqual({ results: [expect.objectContaining({ firewall: "default" })], notes: [] });
  expect(await send(["log", { firewall: "branch" }])).toMatch(/^\[firewall: branch\]/);
});

test("a fleet's results come in the order of its list", async () => {
  const { structuredContent } = await rig.call("uses", { all: true, operands: ["192.0.2.250"] });
  expect(structuredContent.results.map(({ firewall }) => firewall)).toEqual(["default", "big", "branch"]);
});

test.each([null, ""])("%j means unset, in every tool", async (unset) => {
  const needed = {
    clavister_command: { command: "about" },
    clavister_uses: { operands: ["lan_net"] },
    clavister_revert: { operands: ["99"] },
    clavister_allow: { operands: ["lan_net", "web_server", "tcp/1433"] },
    clavister_deny: { operands: ["192.168.1.9", "web_server", "tcp/8080"] },
    clavister_publish: { operands: ["web_server", "tcp/9443"] },
    clavister_block: { operands: ["45.1.2.3"] },
    clavister_retire: { operands: ["192.168.1.77"] },
    clavister_reach: { operands: ["internet"] },
    clavister_trace: { operands: ["198.51.100.9", "192.0.2.10", "tcp/443"] },
  };
  for (const { name, inputSchema } of (await rig.client.listTools()).tools) {
    const blank = Object.fromEntries(Object.keys(inputSchema.properties).map((parameter) => [parameter, unset]));
    const result = await rig.client.callTool({ name, arguments: { ...blank, ...needed[name] } });
    if (name === "clavister_diff") expect(textOf(result)).toMatch(/no-backup.*A person can make one/);
    else if (name === "clavister_tunnel") expect(textOf(result)).toMatch(/do not fit "tunnel"/);
    else if (name === "clavister_usage") expect(textOf(result)).toContain("trafficLog");
    else if (name === "clavister_revert") expect(textOf(result)).toMatch(/There is no version 99/);
    else expect(result.isError, textOf(result)).toBe(false);
  }
});

test("it reports the product's version, and offers no secret that cannot be entered", async () => {
  const { version } = JSON.parse(readFileSync(join(repositoryRoot, "apps/cli/package.json"), "utf8"));
  expect(rig.client.getServerVersion().version).toBe(version);
  const refusal = await send("set PSK branch_psk PSKAscii={{env:KEY}}");
  for (const text of [refusal, JSON.stringify(await rig.client.listTools())]) {
    expect(text).toContain("{{random:");
    expect(text).not.toContain("{{secret:");
  }
});

test("calls that are queued for a silent firewall fail with the first, and a later one tries again", async () => {
  let attempts = 0;
  await using silent = createServer((socket) => {
    attempts++;
    socket.on("error", () => {}).resume();
  }).listen(0, "127.0.0.1");
  await once(silent, "listening");
  rig.addFirewall("silent", { ...branch, port: silent.address().port }, { connectTimeoutMs: 1000 });
  const about = on("silent", "about");
  const texts = await together(about, ["changes", { firewall: "silent" }], on("silent", add()), about);
  expect(texts).toEqual(texts.map(() => expect.stringMatching(/not sent \((connect-timeout|not-ssh)\)/)));
  expect(attempts).toBe(1);
  await send(about);
  expect(attempts).toBe(2);
});
