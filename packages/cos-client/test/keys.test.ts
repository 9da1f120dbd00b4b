import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KeyStore } from "@pi-clavister/config/keys";
import { startSimulator } from "@pi-clavister/cos-simulator";
import { temporaryDirectory, writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { defineSecret, Fleet, keyRunFor, parseScript, runScript } from "../src/index.ts";
import { TRANSACT } from "../src/operate/firewall.ts";
import { failureOf } from "./rig.ts";

const SET = "set PSK branch_psk PSKAscii={{random:site}}";
const REJECTED = "set PSK missing PSKAscii={{random:site}}";

async function startFleet(names, { settings = {}, ...options } = {}) {
  const directory = temporaryDirectory();
  const env = { CLAVISTER_KEYCHAIN: "off", CLAVISTER_STATE_DIR: join(directory.path, "state") };
  const simulators = {};
  const add = (name, simulator) =>
    Object.assign(env, writeSettings(join(directory.path, `clavister.d/${name}.json`), simulator, settings[name]));
  for (const name of names) {
    simulators[name] = await startSimulator(options);
    add(name, simulators[name]);
  }
  const fleet = new Fleet(join(directory.path, "clavister.json"), { env });
  const firewall = async (name) => (await fleet.get(name)).firewall;
  return {
    simulators,
    add,
    firewall,
    store: new KeyStore(fleet.defaultPath, env),
    record: join(directory.path, "clavister-keys/key-site.json"),
    run: async (name, command, more) => (await firewall(name)).run({ command }, more),
    runOf: async (some, rotate) => keyRunFor(await Promise.all(some.map((name) => fleet.get(name))), { rotate }),
    keyOn: (name) => /PSKAscii: +(.*)/.exec(simulators[name].console(["show PSK branch_psk"]))[1],
    /** The result is taken on the side, since what a transaction returns is redacted. */
    async withKeys(name, keyRun, work) {
      let result;
      await (await firewall(name))[TRANSACT]({ keyRun }, async (transaction) => {
        result = await work(transaction.keys, transaction);
      });
      return result;
    },
    async [Symbol.asyncDispose]() {
      await fleet.close();
      await Promise.all(Object.values(simulators).map((simulator) => simulator.close()));
      directory[Symbol.dispose]();
    },
  };
}

test("a key goes to its firewall and one far end, and further only with a person's yes", async () => {
  await using rig = await startFleet(["a", "b", "c"]);
  const asked = [];
  const answering = (answer) => async (question) => asked.push(question) && answer;
  expect((await rig.run("a", SET, { actor: "model" })).notes).toEqual([expect.stringContaining("is a new key")]);
  expect((await rig.run("b", SET, { actor: "model" })).notes).toEqual([expect.stringContaining("same key as on a.")]);
  expect([rig.keyOn("a"), rig.keyOn("b")]).toEqual([expect.stringMatching(/^\w{32}$/), rig.keyOn("a")]);
  expect(statSync(rig.record).mode & 0o777).toBe(0o600);

  for (const options of [{ actor: "mcp", confirmKey: answering(true) }, {}, { confirmKey: answering(false) }]) {
    expect(await failureOf(rig.run("c", SET, options))).toMatchObject({
      outcome: "not sent",
      code: "key-in-use",
      reason: expect.stringMatching(/written to a, b.*Use another name/),
    });
  }
  expect([asked, rig.simulators.c.commands]).toEqual([[{ name: "site", holders: ["a", "b"], firewall: "c" }], []]);
  await rig.run("c", SET, { confirmKey: answering(true) });
  expect(rig.keyOn("c")).toBe(rig.keyOn("a"));
  expect((await rig.run("c", SET)).notes).toEqual([expect.stringMatching(/not rotated.*--new-key site/)]);

  await rig.run("a", "add PSK hex Type=HEX PSKHex={{random:hex}}");
  expect((await rig.store.read("hex")).keys[0].key).toMatch(/^[\da-f]{64}$/);
});

test("a stopped rollout is run again without a question, and two strangers do not share the far end", async () => {
  await using rig = await startFleet(["a", "b", "c", "d", "e"]);
  await rig.run("a", SET, { keyRun: await rig.runOf(["a", "b", "c"]) });
  const again = { keyRun: await rig.runOf(["a", "b", "c", "d", "e"]) };
  await Promise.all(["a", "b", "c"].map((name) => rig.run(name, SET, again)));
  for (const name of ["d", "e"]) expect((await failureOf(rig.run(name, SET, again))).code).toBe("key-in-use");
  await rig.run("e", SET);
  expect(new Set(["a", "b", "c", "e"].map(rig.keyOn)).size).toBe(1);
});

test("a firewall is known by its host keys, and the nodes of a pair are one", async () => {
  const settings = { a1: { haPeer: "a2" }, a2: { haPeer: "a1" }, b1: { haPeer: "b2" }, b2: { haPeer: "b1" } };
  await using rig = await startFleet(["a1", "a2", "b1", "b2", "c"], { settings });
  await rig.run("a1", SET);
  const keyRun = await rig.runOf(["a2", "b1", "b2"]);
  for (const name of ["a2", "b1", "b2"]) await rig.run(name, SET, { keyRun });
  rig.add("renamed", rig.simulators.a1);
  expect((await rig.run("renamed", SET)).notes).toEqual([expect.stringContaining("not rotated")]);
  expect((await failureOf(rig.run("c", SET))).code).toBe("key-in-use");
});

test("a rotation starts afresh, keeps the earlier key, and is undone if nothing was written", async () => {
  await using rig = await startFleet(["a", "b", "c"]);
  for (const name of ["a", "b"]) await rig.run(name, SET);
  const before = readFileSync(rig.record, "utf8");
  await failureOf(rig.run("a", REJECTED, { keyRun: await rig.runOf(["a"], ["site"]) }));
  expect((await rig.store.read("site")).keys.map(({ key }) => key)).toEqual([JSON.parse(before).keys[0].key]);

  const rotated = await rig.run("a", SET, { keyRun: await rig.runOf(["a"], ["site"]) });
  expect(rotated.notes).toEqual([expect.stringContaining("was rotated")]);
  await rig.run("c", SET);
  expect((await failureOf(rig.run("b", SET))).code).toBe("key-in-use");
  expect((await rig.store.read("site")).keys.map(({ key }) => key)).toEqual([rig.keyOn("c"), rig.keyOn("b")]);
  expect(rig.keyOn("a")).not.toBe(rig.keyOn("b"));
});

test("what was rejected or not sent uses up nothing, and what may have run does", async () => {
  const intercept = (line, session) => line.includes("Comments=cut") && (session.close() ?? true);
  await using rig = await startFleet(["a", "b", "c"], { intercept });
  await failureOf(rig.run("a", REJECTED));
  expect(existsSync(rig.record)).toBe(false);
  await rig.run("a", SET);
  expect((await failureOf(rig.run("b", REJECTED))).outcome).toBe("rejected");
  const play = async (name, text) => runScript(await rig.firewall(name), parseScript(text), { onResult() {} });
  await failureOf(play("b", `show PSK missing\n${SET}`));
  expect((await failureOf(rig.run("c", `${SET} Comments=cut`))).outcome).toBe("outcome unknown");

  rig.simulators.b.commands = [];
  expect((await failureOf(play("b", `ha\n${SET}`))).reason).toMatch(/^Line 2: .*written to a, c.*No line was sent/);
  expect(rig.simulators.b.commands).toEqual([]);
});

test("calls that make one name at once end with one key", async () => {
  await using rig = await startFleet(["a", "b", "c"]);
  const results = await Promise.allSettled(["a", "b", "c"].map((name) => rig.run(name, SET)));
  const given = ["a", "b", "c"].filter((_, at) => results[at].status === "fulfilled");
  const { key } = (await rig.store.read("site")).keys[0];
  expect(given.map(rig.keyOn)).toEqual([key, key]);
});

test("look stores nothing, and take refuses an offer that the store has outrun", async () => {
  await using rig = await startFleet(["a", "b", "c"]);
  const look = (keys) => keys.look("site", "PSK", "PSKAscii");
  const take = (name, run, offer) => rig.withKeys(name, run, (keys) => keys.take(offer, { agreed: false }));
  const [first, second] = [await rig.runOf(["a"]), await rig.runOf(["b"])];
  const [offer, rival] = [await rig.withKeys("a", first, look), await rig.withKeys("b", second, look)];
  expect(offer).toEqual({ name: "site", value: expect.any(String), use: "new", holders: [], isHere: false });
  await rig.withKeys("a", first, (_, transaction) => transaction.check({ command: SET }));
  expect([await rig.withKeys("a", first, look), existsSync(rig.record)]).toEqual([offer, false]);

  const answer = await rig.withKeys("a", first, async (keys, transaction) => {
    await keys.take(offer, { agreed: false });
    return transaction.send({ command: SET });
  });
  expect([rig.keyOn("a"), answer.notes]).toEqual([offer.value, []]);
  expect((await failureOf(take("b", second, rival))).code).toBe("key-in-use");
  expect((await rig.withKeys("b", second, look)).value).toBe(rival.value);

  const third = await rig.runOf(["b"]);
  const farEnd = await rig.withKeys("b", third, look);
  expect(farEnd).toMatchObject({ value: offer.value, use: "far-end", holders: ["a"] });
  await rig.run("c", SET);
  expect((await failureOf(take("b", third, farEnd))).code).toBe("key-in-use");
});

test.each([
  ["damaged", (text) => text.slice(0, -9)],
  ["newer", (text) => text.replace('"version":1', '"version":2')],
  ["keychain", (text) => text.replace(/"key":"\w+"/, '"account":"elsewhere"')],
])("a %s record that cannot be read is an error, and no new key", async (_, spoil) => {
  await using rig = await startFleet(["a"]);
  await rig.run("a", SET);
  const [key, spoilt] = [rig.keyOn("a"), spoil(readFileSync(rig.record, "utf8"))];
  writeFileSync(rig.record, spoilt);
  expect(await failureOf(rig.run("a", SET))).toMatchObject({ outcome: "not sent", code: "key-store" });
  expect([rig.keyOn("a"), readFileSync(rig.record, "utf8")]).toEqual([key, spoilt]);
});

test("a name that a person's secret has is no key's", async () => {
  await using rig = await startFleet(["a"]);
  defineSecret("mine", "PSK", "typed by a person");
  expect((await failureOf(rig.run("a", SET.replace("site", "mine")))).code).toBe("bad-reference");
});
