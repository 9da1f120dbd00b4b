import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { exportScript, readConfiguration } from "@pi-clavister/cos-model";
import { propertyOptions, SITES, temporaryDirectory } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { backUp, exportConfiguration, makeChange, planChanges, redactText } from "../src/index.ts";
import { compareWithExport } from "../src/reading/export-diff.ts";
import { loadStored } from "../src/reading/load.ts";
import { edits, INBOUND, startDeployRig, yes } from "./deploy-rig.ts";
import { failureOf } from "./rig.ts";

const END = "# End of the export";
const NEW = "add IP4Address mail Address=192.0.2.25";
const BLOCK = `add IPPolicy Index=1 Name=emergency Action=Deny ${INBOUND} DestinationNetwork=web_server Service=https`;
const fixture = (name) => join(import.meta.dirname, "fixtures", name);
const adding = (text, line) => text.replace(END, () => `${line}\n${END}`);
const without = (text, word) => text.replace(new RegExp(`^.*${word}.*\n`, "m"), "");
const commandsOf = (text) => text.split("\n").filter((line) => !line.startsWith("#"));

async function startDesiredRig(options) {
  const rig = await startDeployRig(options);
  return Object.assign(rig, {
    export: async () => (await exportConfiguration(rig.firewall)).script,
    backUp: async () => basename((await backUp(rig.firewall)).path),
    desire: (text, more) =>
      makeChange(
        rig.firewall,
        { kind: "desired", text, path: "/git/hq.sgs", ...more },
        { confirm: yes, attended: true },
      ),
    save(name, text) {
      writeFileSync(join(rig.directory, name), text);
      return join(rig.directory, name);
    },
  });
}

/** Each takes the lines of an export and a number, and spells a new line as an export would. */
const rulesIn = (lines) => lines.flatMap((line, at) => (/^add IP(Policy|Rule) /.test(line) ? at : []));
const pick = (list, number) => list[number % list.length];
const TEXT_EDITS = [
  (lines, number, id) => lines.splice(4, 0, `add IP4Address n${id} Address=10.77.0.${number % 250}`),
  (lines, number) => lines.splice(pick(rulesIn(lines), number), 1),
  (lines, number) => {
    const [moved] = lines.splice(pick(rulesIn(lines), number), 1);
    lines.splice(pick(rulesIn(lines), number >> 4), 0, moved);
  },
  (lines, number, id) => {
    const copy = lines[pick(rulesIn(lines), number)].replace(/ Name=\S+/, ` Name=copy${id}`);
    lines.splice(pick(rulesIn(lines), number >> 4), 0, copy);
  },
  (lines, number) => {
    const at = pick(rulesIn(lines), number);
    lines[at] = lines[at].endsWith(" -disable") ? lines[at].slice(0, -9) : `${lines[at]} -disable`;
  },
  (lines, number, id) => {
    const at = pick(rulesIn(lines), number);
    lines[at] = lines[at].replace(/ Comments=("[^"]*"|\S+)/, "").replace(/^add \w+/, `$& Comments="edit ${id}"`);
  },
  (lines, _, id) => lines.splice(4, 0, `add PSK k${id} Type=ASCII PSKAscii={{random:k${id}}}`),
];

test("export, edit and deploy reach the file, and then change nothing", { timeout: 300_000 }, async () => {
  const someEdits = fc.array(fc.tuple(fc.nat(TEXT_EDITS.length - 1), fc.nat(4095)), { minLength: 1, maxLength: 3 });
  const quirks = fc.record({
    rules: fc.constantFrom("root", "rule-set"),
    backupSecrets: fc.constantFrom("clear", "masked"),
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(SITES)), quirks, someEdits, async (site, quirks, chosen) => {
      await using rig = await startDesiredRig({ configuration: SITES[site].configuration, quirks });
      const lines = (await rig.export()).split("\n");
      for (const [id, [kind, number]] of chosen.entries())
        if (rulesIn(lines).length > 1) TEXT_EDITS[kind](lines, number, id);
      const text = lines.join("\n");
      await rig.desire(text);
      expect(commandsOf(await rig.export())).toEqual(commandsOf(exportScript(readConfiguration(text))));
      const reached = rig.committed();
      expect([(await rig.desire(text)).status, rig.committed()]).toEqual(["unchanged", reached]);
      expect(rig.committed()).not.toContain("REDACTED");
    }),
    propertyOptions(3, 12),
  );
});

describe("what an export masks", () => {
  const configuration = [
    'add IP4Address noted Address=10.0.0.1 Comments="VPN key: ask Anna"',
    "add IP4Address Tundra-Heron-4821 Address=10.0.0.2",
    "add IP4Address bare Address=10.0.0.3 Comments=key:42 -disable",
    'add PSK partner Type=ASCII PSKAscii=Quiet-Birch-41 Comments="was Quiet-Birch-41, see the safe"',
  ];

  test("is left alone, and goes back into an edited comment", async () => {
    await using rig = await startDesiredRig({ configuration });
    const text = await rig.export();
    expect(text).not.toMatch(/Anna|Heron|Birch/);
    expect(text).toMatch(/bare .*-disable/);
    expect(redactText(text)).toBe(text);
    expect((await rig.desire(`\ufeff${text.replaceAll("\n", "\r\n")}\r\n`)).status).toBe("unchanged");

    const edited = text
      .replace("VPN key: [REDACTED]", "Main VPN key: [REDACTED] (old)")
      .replace(", see the safe", "")
      .replace("10.0.0.2", "10.0.0.22");
    const { plan } = await rig.desire(edited);
    expect(JSON.stringify(plan)).not.toMatch(/Anna|Heron|Birch/);
    for (const held of ['"Main VPN key: ask Anna (old)"', '"was Quiet-Birch-41"', /Heron-4821" Address="10.0.0.22"/])
      expect(rig.committed()).toMatch(held);
    expect((await rig.desire(edited)).status).toBe("unchanged");
  });

  test("is never sent, uncovered or given in plain text", async () => {
    await using rig = await startDesiredRig({ configuration });
    const text = await rig.export();
    for (const [edited, problem] of [
      [adding(text, 'add PSK copy PSKAscii="[REDACTED]"'), "PSK copy: PSKAscii is new"],
      [adding(text, `${NEW} Comments="key: [REDACTED]"`), "mail: Comments is new"],
      [text.replace("VPN key: [REDACTED]", "ask [REDACTED] now"), "noted: Comments was edited"],
      [text.replace("VPN key: [REDACTED]", "key: [REDACTED] [REDACTED]"), "noted: Comments was edited"],
      [text.replace("VPN key: [REDACTED]", "VPN key: [REDACTED"), "noted: Comments was edited"],
      [adding(text, "add PSK plain PSKAscii=Loud-Aspen-77"), "plain: PSKAscii is a secret in plain text"],
    ]) {
      const { message } = await failureOf(rig.desire(edited));
      expect(message).toContain(problem);
      expect(message).not.toMatch(/Aspen|Anna/);
    }
    expect(edits(rig)).toEqual([]);
  });

  test.each(["released", "today's"])("is no drift and no change in a %s export", async (age) => {
    using directory = temporaryDirectory();
    const from = fixture("awkward.xml");
    const path = age === "released" ? fixture("awkward-format-1.sgs") : join(directory.path, "hq.sgs");
    if (age !== "released") writeFileSync(path, (await exportConfiguration(undefined, { from })).script);
    const text = readFileSync(path, "utf8");
    const changesBetween = async (...paths) => {
      const reader = { warnings: [] };
      return (await compareWithExport(reader, ...(await Promise.all(paths.map((each) => loadStored(reader, each))))))
        .changes;
    };
    expect([await changesBetween(path, from), await changesBetween(from, path)]).toEqual([[], []]);
    expect((await planChanges(undefined, { text }, { from })).plan).toMatchObject({ changes: [], blockers: [] });

    const later = join(directory.path, "later.xml");
    writeFileSync(later, readFileSync(from, "utf8").replace("VPN key: ask Anna", "free"));
    expect(await changesBetween(path, later)).toMatchObject([{ name: "a", properties: [{ to: "free" }] }]);
    const inserted = text.replace("add IPRuleFolder", "add IPPolicy Name=first Service=http\n$&");
    const { plan } = await planChanges(undefined, { text: inserted }, { from: path });
    expect(plan.changes).toMatchObject([{ kind: "added", name: "first", index: 1 }]);
  });
});

test("a rule is one line of an export, wherever it goes", () => {
  const xml = readFileSync(fixture("awkward.xml"), "utf8").replace('"empty"/>', '"empty"></IPRuleFolder>');
  const linesOf = (text) => exportScript(readConfiguration(text)).split("\n");
  for (const { index } of xml.matchAll(/<\/?IPRuleFolder|<DynamicRoutingRule\b/g)) {
    const type = xml.startsWith("<Dyn", index) ? "DynamicRoutingRule" : "IPPolicy";
    const lines = linesOf(`${xml.slice(0, index)}<${type} Name="new"/>${xml.slice(index)}`);
    expect(lines.filter((line) => line !== `add ${type} Name=new`)).toEqual(linesOf(xml));
  }
});

test("a file that is not whole, not understood or another firewall's is refused", async () => {
  await using rig = await startDesiredRig();
  const text = await rig.export();
  const loose = (await exportConfiguration(undefined, { from: fixture("awkward.xml") })).script;
  for (const [edited, problem] of [
    [text.replace(END, ""), "cut off"],
    [`${text}\n${NEW}`, "outside the export"],
    [`${text}\n${text}`, "outside the export"],
    [NEW, "no export"],
    [text.replace("format 2", "format 3"), "Upgrade"],
    [adding(text, `<<<<<<< HEAD\n${NEW}\n=======\n>>>>>>> main`), "conflict marker"],
    [adding(text, `${NEW} Comments=two words`), "stands alone"],
    [adding(text, `${NEW} -disabled`), "does not have the option"],
    [adding(text, /^add IP4Address wan_gw.*/m.exec(text)[0]), "twice"],
    [adding(text, "set IP4Address nothing Address=10.0.0.1"), "one line, with add"],
    [adding(text, "cc AddressFolder nothing"), "No line above"],
    [adding(text, BLOCK), "Leave out Index"],
    [adding(text, "commit"), "Only add"],
    [text.replace("cc ..\nadd ServiceICMP", "add ServiceICMP"), "still open"],
    [text.replace("Firewall: default", "Firewall: lab"), 'to "# Firewall: default"'],
    [text.replace("SHA256:", "SHA256:x"), "another device"],
    [loose, 'the device "hq", not of "fw1"'],
  ])
    expect((await failureOf(rig.desire(edited))).message).toContain(problem);
  expect(edits(rig)).toEqual([]);
});

describe("later work", () => {
  const configuration = ["add IP4Group hosts Members=lan_ip,dmz_ip", "add IP4Address spare Address=10.0.0.9"];

  test.each([
    [BLOCK, "IPPolicy 1(emergency) was added"],
    ["delete IPPolicy web_in", "IPPolicy 4(web_in) was removed"],
    ["set IPPolicy web_in -disable", "web_in) was changed: Disabled"],
    ["set IP4Address spare Address=10.0.0.8", "spare was changed: Address"],
    ["set IP4Group hosts Members=lan_ip", "hosts was changed: Members"],
    ["set IPPolicy block_ssh Index=1", "block_ssh) was moved"],
    ["set RemoteMgmtSettings NetconBiDirTimeout=60", "RemoteMgmtSettings was changed"],
  ])("%s is not undone, unless the base says so", async (work, named) => {
    await using rig = await startDesiredRig({ configuration });
    const text = await rig.export();
    const edited = adding(text, NEW);
    rig.simulator.commitAlone([work]);
    expect((await failureOf(rig.desire(text))).message).toContain(named);
    expect((await failureOf(rig.desire(edited))).message).toContain("Name it with --base");
    const base = rig.save("old.sgs", text);
    expect((await failureOf(rig.desire(edited, { base }))).message).toContain(named);
    expect(edits(rig)).toEqual([]);

    const withWork = [...text.split("\n").slice(0, 4), ...(await rig.export()).split("\n").slice(4)].join("\n");
    expect((await rig.desire(withWork)).status).toBe("unchanged");
    expect((await rig.desire(adding(withWork, NEW), { base })).plan.changes).toMatchObject([{ name: "mail" }]);
    expect((await rig.desire(edited, { base: await rig.backUp() })).status).toBe("committed");
  });

  test("is found by the history, and an earlier deploy of the same file is none", async () => {
    await using rig = await startDesiredRig({ configuration });
    const text = await rig.export();
    await rig.desire(adding(text, NEW));
    const second = without(text, "spare");
    expect((await failureOf(rig.desire(second, { path: "/other/hq.sgs" }))).message).toContain("mail was added");
    const { plan } = await rig.desire(second, { base: rig.save("old.sgs", text) });
    expect(plan.changes.map(({ kind, name }) => `${kind} ${name}`).sort()).toEqual(["removed mail", "removed spare"]);

    await rig.rollBack();
    expect((await rig.desire(second)).status).toBe("committed");
    // The firewall is now as the export found it, and yet that is someone's work.
    rig.simulator.commitAlone([configuration[1]]);
    expect((await failureOf(rig.desire(second))).message).toContain("spare was added");
  });

  test("a computer without the key of an earlier deploy does not replace it", async () => {
    await using rig = await startDesiredRig();
    const first = adding(await rig.export(), "add PSK site Type=ASCII PSKAscii={{random:site}}");
    rig.simulator.commitAlone(["add PSK site Type=ASCII PSKAscii=Made-Elsewhere-9"]);
    const base = rig.save("old.sgs", first);
    for (const { plan } of [
      await planChanges(undefined, { text: adding(first, NEW) }, { from: base }),
      await rig.desire(adding(first, NEW), { base }),
    ])
      expect(plan).toMatchObject({ changes: [{ name: "mail" }], blockers: [] });
    expect(rig.committed()).toContain("Made-Elsewhere-9");
  });
});
