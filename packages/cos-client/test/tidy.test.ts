import { propertyOptions, SITES, sampled } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { startIntentRig } from "./intent-rig.ts";

const HOSTS = ["192.168.1.20", "192.168.1.21", "192.168.1.0/25", "172.16.0.10", "198.51.100.9"];
const NAMES = ["a0", "a1", "a2", "a3", "a4", "g"];
const place = fc.constantFrom(...NAMES, "lan_net", "all-nets");
const litter = fc.record({
  values: fc.array(fc.constantFrom(...HOSTS), { minLength: 5, maxLength: 5 }),
  rules: fc.array(
    fc.record({
      SourceNetwork: place,
      DestinationNetwork: place,
      Service: fc.constantFrom("https", "web", "ssh"),
      Action: fc.constantFrom("Allow", "Allow", "Deny"),
      Index: fc.constantFrom(1, 2, 4),
      more: fc.constantFrom("", "", "", "Schedule=over", "-disable", "SourceAddressTranslation=NAT"),
    }),
    { minLength: 6, maxLength: 14 },
  ),
});

const linesOf = ({ values, rules }) => [
  ...values.map((value, at) => `add IP4Address a${at} Address=${value} Comments="it's ${at}; -force"`),
  "add IP4Address forgotten Address=192.168.1.250",
  "add IP4Group g Members=a0,a1",
  "add ServiceTCPUDP web DestinationPorts=443",
  "add ScheduleProfile over EndDate=2020-01-01",
  "cc IPRuleSet main",
  ...rules.map(({ more, ...properties }, at) => {
    const values = Object.entries(properties).map((pair) => pair.join("="));
    return `add IPPolicy Name=r${at} SourceInterface=lan DestinationInterface=any ${values.join(" ")} ${more}`;
  }),
  "cc",
];

const PROBES = ["192.168.1.20", "192.168.1.21", "192.168.1.99", "192.168.1.200"].flatMap((source) =>
  ["172.16.0.10", "172.16.0.11", "198.51.100.9", "198.51.100.10", "192.168.1.1"].flatMap((destination) =>
    ["tcp/443", "tcp/22"].map((service) => ({ inInterface: "lan", source, destination, service })),
  ),
);

test.each(sampled(Object.keys(SITES)))(
  "on %s no packet moves, a second run changes nothing, and a revert restores",
  async (name) => {
    const { configuration, flows } = SITES[name];
    await fc.assert(
      fc.asyncProperty(litter, async (added) => {
        await using rig = await startIntentRig({ configuration: [...configuration, ...linesOf(added)] });
        const outcomes = () =>
          [...flows, ...PROBES].map(({ service, ...ends }) => {
            const [protocol, port] = service.split("/");
            const { rule: _, ...outcome } = rig.ping({ ...ends, protocol, port });
            return outcome;
          });
        const [exported, before] = [await rig.exported(), outcomes()];
        expect((await rig.intend({ kind: "tidy" })).status).toBe("committed");
        expect(rig.committed()).not.toContain("forgotten");
        expect(outcomes()).toEqual(before);
        expect((await rig.intend({ kind: "tidy" })).status).toBe("unchanged");
        await rig.revert(1);
        expect((await rig.exported()).split("\n")).toEqual(exported.split("\n"));
      }),
      { ...propertyOptions(1, 3), endOnFailure: true },
    );
  },
);

test("a revert brings back a key that was unused", async () => {
  await using rig = await startIntentRig({ configuration: ["add PSK spare Type=ASCII PSKAscii=correct-horse-7"] });
  expect((await rig.intend({ kind: "tidy", kinds: ["unused"] })).status).toBe("committed");
  expect(rig.committed()).not.toContain("correct-horse-7");
  await rig.revert(1);
  expect(rig.committed()).toContain("correct-horse-7");
});
