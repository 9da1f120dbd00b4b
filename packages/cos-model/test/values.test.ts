import { describe, expect, test } from "vitest";
import {
  compareConfigurations,
  describeObstacle,
  deviationsFrom,
  Policy,
  planBetween,
  planScript,
  readConfiguration,
  verifyChanges,
} from "../src/index.ts";

const xml = (body, version = "15.00.00") =>
  readConfiguration(`<SecurityGateway SchemaVersion="${version}">${body}</SecurityGateway>`);
const plan = (base, script) => {
  const lines = script.split("\n").map((command, at) => ({ number: at + 1, command }));
  return planBetween(base, planScript(base, lines).after);
};
const commandsOf = ({ steps }) => steps.map(({ shown }) => shown);
const inFolder = (folder, name) => `add AddressFolder ${folder}\nadd IP4Address ${folder}/${name} Address=10.0.0.1\n`;
const SERVERS = inFolder("Servers", "web");

describe("equal values", () => {
  test.each([
    ["ServiceGroup g Members", "http,https", "https,http"],
    ["IP6Address a Address", "2001:db8::a", "2001:DB8:0::A"],
    ["IP4Address a Address", "192.0.2.10/32", "192.0.2.10"],
    ["IP4Address a Address", "192.0.2.0-192.0.2.255", "192.0.2.0/24"],
    ["ServiceTCPUDP s DestinationPorts", "443,80", "80-80,443"],
    ["ServiceTCPUDP s Type", "TCP/UDP", "tcpudp"],
    ["User u Groups", "a,b", "b,a"],
    ["IP4Group g Members", "Servers/web", "web"],
    ["Route Network", "10.0.0.1/32", "10.0.0.1"],
  ])("%s=%s is %s, in a diff, an add and a read-back", (head, one, other) => {
    const [empty, typed, stored] = ["", `add ${head}=${one}`, `add ${head}=${other}`].map((line) =>
      readConfiguration(SERVERS + line),
    );
    expect(compareConfigurations(typed, stored)).toEqual([]);
    expect(plan(stored, `add ${head}=${one}`).steps).toEqual([]);
    const added = plan(empty, `add ${head}=${one}`);
    expect(commandsOf(added)).toEqual([`add ${head}=${one} -force`]);
    const { changes } = added.effects;
    expect(deviationsFrom(added.result, changes, stored)).toEqual([]);
    const found = compareConfigurations(empty, stored);
    expect(verifyChanges(changes, found, true, stored)).toEqual({ missing: [], unexpected: [] });
  });

  test.each([
    ["PipeRule Name=p ForwardChain", "a,b", "b,a"],
    ["IPsecTunnel t RemoteEndpoint", "192.0.2.1,192.0.2.2", "192.0.2.2,192.0.2.1"],
    ["IP4Address a Address", "192.0.2.10/31", "192.0.2.10"],
    ["IP4Address a Comments", "a,b", "b,a"],
    ["Gadget g Members", "a,b", "b,a"],
    ["IP4Group g Members", "Servers/web", "web"],
  ])("%s=%s is not %s", (head, one, other) => {
    const sides = [one, other].map((value) =>
      readConfiguration(`${SERVERS}${inFolder("Old", "web")}add ${head}=${value}`),
    );
    expect(compareConfigurations(...sides)).toMatchObject([{ kind: "changed" }]);
  });

  test("a path is written where the change makes the bare name ambiguous", () => {
    const base = readConfiguration(`${SERVERS}add IP4Group g Members=web`);
    const made = plan(base, `${inFolder("New", "web")}set IP4Group g Members=Servers/web`);
    expect(commandsOf(made)).toContain("set IP4Group g Members=Servers/web -force");
  });

  test.each([
    ["14.00.10", "", "14.00.10", "Auto", []],
    ["15.00.00", "", "15.00.00", "None", []],
    ["14.00.10", "", "14.00.10", "None", [{ from: "Auto", to: "None" }]],
    ["14.00.10", "", "15.00.00", "Auto", []],
    ["14.00.10", "", "15.00.00", "", [{ from: "Auto", to: "None" }]],
  ])("a default goes by the version: %s %j against %s %j", (old, from, current, to, expected) => {
    const policy = (mode, version) => xml(`<IPPolicy Name="p" SourceAddressTranslation="${mode}"/>`, version);
    const changes = compareConfigurations(policy(from, old), policy(to, current));
    expect(changes.flatMap(({ properties }) => properties)).toMatchObject(expected);
  });
});

describe.each(["xml", "script"])("deleting what is used, from %s", (source) => {
  const configure = (...objects) =>
    source === "script"
      ? readConfiguration(objects.map((each) => `add ${each}`).join("\n"))
      : xml(objects.map((each) => `<${each.replace(/=(\S+)/g, '="$1"')}/>`).join(""));

  test.each([
    ["IP4Address", "DHCPServer Name=d IPAddressPool"],
    ["IP4Address", "DNS DNSServer1"],
    ["IP4Address", "LogReceiverSyslog Name=l IPAddress"],
    ["IP4Address", "RadiusServer Name=r IPAddress"],
    ["PSK", "RadiusServer Name=r SharedSecret"],
    ["RadiusServer", "RoamingVPN Name=v RadiusServer"],
    ["IP4Address", "RoamingVPN Name=v IPPoolAddress"],
    ["IKEAlgorithms", "IPsecTunnel Name=t IKEAlgorithms", "High"],
    ["WebProfile", "IPPolicy Name=p Web_Policy"],
    ["IP4Address", "DateTime TimeSyncServer1", "ntp.example.com"],
  ])("a %s of %s is a broken reference", (type, user, name = "used") => {
    const { blockers } = plan(configure(`${type} Name=${name}`, `${user}=${name}`), `delete ${type} ${name}`);
    const reference = { property: user.split(" ").at(-1), name };
    expect(blockers).toMatchObject([{ kind: "broken-references", findings: [{ reference }] }]);
  });

  test.each(["Gadget Name=g Peer", "DHCPServer Name=d Peer"])("%s is a possible use", (user) => {
    const { blockers, effects } = plan(configure("IP4Address Name=used", `${user}=used`), "delete IP4Address used");
    expect(blockers).toEqual([]);
    expect(effects.possibleUses).toMatchObject([{ reference: { property: "Peer", name: "used" } }]);
  });

  test("host names, None, literals and a key are not missing", () => {
    const configuration = configure(
      "DateTime TimeSyncServer1=dns:pool.ntp.org TimeSyncServer2=ntp.example.com TimeSyncServer3=192.0.2.1",
      "IPsecTunnel Name=t RemoteEndpoint=None",
      "RadiusServer Name=r IPAddress=2001:db8::1 SharedSecret=a-key",
    );
    expect(new Policy(configuration).audit({ kinds: ["missing"] })).toEqual([]);
  });
});

describe("names and values", () => {
  const base = xml('<IPPolicy Name="p"/><IPPolicy Name="odd" Action="Bounce" Novel="1"/><Gadget Name="g"/>');

  test.each([
    ["set IPPolicy p Action=Drop", "one of Allow, Deny"],
    ["add ServiceTCPUDP s DestinationPorts=70000", "numbers or rising ranges from 0 to 65535"],
    ["set IPPolicy p SourceNewSinglePort=70000", "a whole number from 0 to 65535"],
    ["set IPPolicy p LogEnabled=Maybe", "Yes or No"],
    ["add IP4Address a Address=192.0.2.1,2001:db8::1", "IPv4 addresses"],
    ["add IP6Address a Address=192.0.2.0/24", "IPv6 addresses"],
  ])("%s is blocked", (line, expected) => {
    expect(plan(base, line).blockers).toMatchObject([{ kind: "invalid-values", values: [{ expected }] }]);
  });

  test.each([
    ["set IPPolicy p Acton=Deny", [{ type: "IPPolicy", property: "Acton", nearest: "Action" }]],
    ["add IPAddress a Address=192.0.2.1", [{ type: "IPAddress", nearest: "IP4Address" }]],
    ["add Whatsit w", [{ type: "Whatsit" }]],
    ["add IP6Address a Address=::ffff:192.0.2.1\nadd IP4Address b Address=0.0.0.0/0", []],
    ["set IPPolicy odd Name=renamed -disable", []],
    ["set IPPolicy p Action=Bounce Novel=2\nadd Gadget h Size=1", []],
    ["set IPPolicy p action=deny logenabled=no\nadd VLAN v VLANID=5000", []],
  ])("%s is left to the firewall", (script, unlisted) => {
    const { blockers, effects } = plan(base, script);
    expect(blockers).toEqual([]);
    expect(effects.unlistedNames.map(({ path, ...name }) => name)).toEqual(unlisted);
  });
});

test("an undo writes a default's value, and names one that nobody knows", () => {
  const tunnel = (more) => xml(`<IPsecTunnel Name="t" ${more}/>`);
  const changed = tunnel('Metric="5" DHGroup="2" LocalEndpoint="192.0.2.1"');
  const blind = planBetween(changed, tunnel(""), { isUndo: true });
  expect(commandsOf(blind)).toEqual(['set IPsecTunnel t Metric=90 LocalEndpoint="" -force']);
  expect(blind.obstacles.map(describeObstacle)).toEqual([
    "IPsecTunnel t: the default of DHGroup is not known, so set it yourself",
  ]);

  const defaults = new Map(Object.entries({ "IPsecTunnel.Metric": "80", "IPsecTunnel.DHGroup": "14" }));
  const informed = planBetween({ ...changed, defaults }, tunnel(""), { isUndo: true });
  expect(commandsOf(informed)).toEqual(['set IPsecTunnel t Metric=80 DHGroup=14 LocalEndpoint="" -force']);
  expect(deviationsFrom(informed.result, informed.effects.changes, tunnel(""))).toEqual([]);
});
