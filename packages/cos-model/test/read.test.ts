import { inspect } from "node:util";
import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compareConfigurations, exportScript, ModelError, readConfiguration } from "../src/index.ts";

const FILTER = {
  SourceInterface: "any",
  SourceNetwork: "all-nets",
  DestinationInterface: "dmz",
  DestinationNetwork: "Hosts/mail",
};
const attributes = Object.entries(FILTER)
  .map(([name, value]) => `${name}="${value}"`)
  .join(" ");
const assignments = attributes.replaceAll('"', "");
const RULES = `<IPRuleFolder Name="inbound">
    <IPPolicy Name="smtp" ${attributes} Service="smtp" disabled="1" />
  </IPRuleFolder>
  <IPRule Action="Drop" ${attributes} Service="smtp" LogEnabled="False" />`;
const xml = (
  rules = RULES,
) => `<SecurityGateway SchemaVersion="14.00.01" Name="edge" ConfigUser="eva" ConfigDate="2026-05-04 08:00:00">
  <AddressFolder Name="Hosts">
    <IP4Address Name="mail" Address="192.0.2.25" Comments="ticket &num;12, &euro;5 &amp; Malmö" />
    <IP4HAAddress Name="nodes" Address.0="192.0.2.2" Address.1="192.0.2.3" />
  </AddressFolder>
  <IP4Group Name="all_hosts" Members="Hosts/mail, Hosts/nodes" />
  <PSK Name="far" Type="ASCII" PSKAscii="Quiet-Birch-17" />
  <FutureThing Name="x" Colour="blue" ApiToken="Hidden-Token-9" />
  ${rules}
</SecurityGateway>`;
const SCRIPT = `\ufeff# made by hand\r
set Device Name=edge\r
add Address AddressFolder Hosts\r
cc AddressFolder Hosts\r
  add ip4address mail address=192.0.2.25 Comments="ticket #12, &euro;5 & Malmö"\r
cc ..\r
add IP4HAAddress Hosts/nodes Address.0=192.0.2.2  Address.1=192.0.2.3\r
add IP4Group all_hosts Members= Hosts/mail, Hosts/nodes -silent -force\r
add PSK far Type=ASCII PSKAscii=Quiet-Birch-17 PSKHex=<empty>\r
add FutureThing x Colour=blue ApiToken=Hidden-Token-9\r
cc IPRuleSet main\r
add IPRule Action=Drop ${assignments} Service=smtp LogEnabled=No\r
add IPRuleFolder Index=1 name=inbound\r
cc IPRuleFolder 1(inbound)\r
add IPPolicy Name=smtp ${assignments} Service=smtp Schedule="" -disable\r
cc\r
activate\r
`;
const packaged = (text) =>
  Buffer.concat([Buffer.from("FPKG\0\xff\xfe", "latin1"), Buffer.from(text), Buffer.of(0xc0, 0)]);

test("a package, its bare XML and a script give the same tree, with rules at the root or under main", () => {
  const reference = readConfiguration(packaged(xml()));
  for (const file of [xml(), xml(`<IPRuleSet Name="main">${RULES}</IPRuleSet>`), Buffer.from(SCRIPT)]) {
    expect(readConfiguration(file).root).toEqual(reference.root);
    expect(compareConfigurations(reference, readConfiguration(file))).toEqual([]);
  }
  expect(reference).toMatchObject({ rulesAt: "root", schemaVersion: "14.00.01", stamps: { ConfigUser: "eva" } });
  expect(readConfiguration(SCRIPT).rulesAt).toBe("rule-set");
  expect(reference.root.children[1].children[0].properties.Comments).toBe("ticket #12, &euro;5 & Malmö");
});

test("secrets print as placeholders in every way, also those of unknown types", () => {
  const configuration = readConfiguration(xml());
  const printed = [
    JSON.stringify(configuration),
    inspect(configuration, { depth: null, showHidden: true }),
    exportScript(configuration),
  ];
  expect(printed.join()).not.toMatch(/Birch|Hidden-Token/);
  expect(printed[2]).toContain('add FutureThing x ApiToken="[REDACTED]" Colour=blue');
});

test("an export reads back as the same configuration, and does not depend on the order of named objects", () => {
  const exported = exportScript(readConfiguration(xml()));
  const both = [readConfiguration(xml()), readConfiguration(exported)];
  for (const [from, to] of [both, both.toReversed()])
    expect(compareConfigurations(from, to, { ofFiles: true })).toEqual([]);
  expect(exportScript(readConfiguration(exported))).toBe(exported);
  expect(exportScript(readConfiguration(xml().replace("2026-05-04", "2026-06-01")))).toBe(exported);
});

test("an export reads back a comment of several lines", () => {
  const original = readConfiguration('<SecurityGateway><IP4Group Name="g" Comments="a&#10;b\\n"/></SecurityGateway>');
  expect(compareConfigurations(original, readConfiguration(exportScript(original)))).toEqual([]);
});

test("an export that is cut between two lines is an error", () => {
  const lines = exportScript(readConfiguration(xml())).split("\n");
  for (let count = 1; count < lines.length; count++)
    expect(() => readConfiguration(`${lines.slice(0, count).join("\n")}\n`)).toThrow("cut off");
});

test("a secret is not printed from a comment, an abbreviated property, or a property that sounds like a switch", () => {
  const configuration = readConfiguration(`add PSK a PSKAscii="Quiet Birch" Comments="key is Quiet Birch."
add PSK b PSKAs=Birch-2
add Thing c EnablePassword=Birch-3 UsePassword=Yes`);
  const changes = compareConfigurations(readConfiguration("add Thing x"), configuration);
  for (const text of [exportScript(configuration), JSON.stringify(changes)]) {
    expect(text).toMatch(/key is \[REDACTED\]\..*UsePassword.*True|UsePassword.*True.*key is \[REDACTED\]/s);
    expect(text).not.toContain("Birch");
  }
});

test("a header's bytes do not make a package a script, and a control character in a comment is kept", () => {
  expect(readConfiguration(Buffer.from(`FPKG\0\n#abc${xml()}`)).source).toBe("xml");
  expect(readConfiguration(`# <SecurityGateway>\nadd Thing x`).source).toBe("script");
  const { root } = readConfiguration('<SecurityGateway><A Comments="&#27;&#x1B;"/></SecurityGateway>');
  expect(root.children[0].properties.Comments).toBe("\x1b\x1b");
});

test("XML that is cut anywhere is an error, never a smaller configuration", () => {
  for (let length = 0; length < xml().length; length++) {
    expect(() => readConfiguration(xml().slice(0, length)), String(length)).toThrow(ModelError);
  }
});

const GENERATED =
  "add IP4Address a Address=192.0.2.1 -silent -force\ncc RoutingTable main\nadd Route Network=a -silent -force\n";
test.each([
  [xml().replace("</AddressFolder>", ""), /^Line \d+: The XML is broken/],
  [xml().replace('PSKAscii="Quiet', "PSKAscii=Quiet"), /^Line 7: The XML is broken(?!.*Birch)/],
  [xml() + xml().slice(0, 200), /More than one root/],
  [xml() + xml(), /More than one root/],
  [`<SecurityGateway>${"<A>".repeat(5000)}`, /nested more than 32/],
  ["cc A a\n".repeat(5000), /^Line 33: .*nested more than 32/],
  [`${GENERATED}cc ..\nadd IP4Address b Address=192.0`, /^Line 5: .*cut off/],
  [GENERATED, /^Line 3: .*cut off/],
  ['add PSK a PSKAscii="Quiet Birch', /^Line 1: The quote.*not closed/],
  ["add PSK a PSKAscii=Quiet Birch", /^Line 1: There is a word too many(?!.*Birch)/],
  ['{ "host": "x" }', /^Line 1: Only add, set/],
  ["# nothing\n", /holds no object/],
  [Buffer.from("\ufeffadd A a", "utf16le"), /Save it as UTF-8/],
  [Buffer.alloc(64 * 1024 * 1024 + 1), /limit of 64 MiB/],
])("broken file %# gets an error with the place", (file, message) => {
  expect(() => readConfiguration(file)).toThrow(message);
});

test.each([
  ["XML", xml()],
  ["script", SCRIPT],
])("a damaged %s is read or refused, and never crashes a reader", async (_, text) => {
  const piece = fc.oneof(
    fc.string({ maxLength: 3 }),
    fc.constantFrom(
      "<",
      '"',
      "&",
      "\n",
      "/",
      "__proto__=1 ",
      "constructor",
      "Index=9 ",
      "\ncc ..\n",
      "\ndelete IPRule 1\n",
      "\0",
    ),
  );
  const edits = fc.array(fc.tuple(fc.nat(text.length), fc.nat(12), piece), { minLength: 1, maxLength: 4 });
  const property = fc.property(edits, (chosen) => {
    const damaged = chosen.reduce((rest, [at, length, put]) => rest.slice(0, at) + put + rest.slice(at + length), text);
    try {
      const configuration = readConfiguration(damaged);
      exportScript(configuration);
      expect(compareConfigurations(configuration, readConfiguration(damaged))).toEqual([]);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
    }
  });
  await fc.assert(property, propertyOptions(3000));
});
