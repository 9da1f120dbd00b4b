import { startSimulator } from "@pi-clavister/cos-simulator";
import { LEASED_IP, SITES, SITES_TIME } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { Policy, parseFlow, readConfiguration } from "../src/index.ts";
import { ping, translationOf } from "./ping.ts";

const RUN_TIME_CAUSES = {
  "the leased address": "dynamic-address",
  "which line is up": "dynamic-route",
  "what a name resolves to": "fqdn",
  "the sender's country": "geography",
  "the hour": "schedule",
};
const now = new Date(2026, 0, 8, 12, 45);

test.each(Object.entries(SITES))("the site %s gets no wrong verdict and no false finding", async (name, site) => {
  await using simulator = await startSimulator({ condition: SITES_TIME, configuration: site.configuration });
  expect(simulator.committedXml).not.toContain(LEASED_IP);
  const policy = new Policy(readConfiguration(simulator.committedXml), { now });
  expect(policy.understood()).toMatchObject({ unknownProperties: [] });
  const ended = name === "vlans" ? ["expired fair_ssh"] : [];
  expect(policy.audit().map((finding) => `${finding.kind} ${finding.name}`)).toEqual(ended);
  for (const { verdict, source, destination, service, inInterface, from, to, condition } of site.flows) {
    const packet = { ...parseFlow(`${source} ${destination} ${service}`), inInterface };
    const { line, rule, ...pinged } = ping(simulator, packet);
    expect(pinged, line).toEqual({ verdict, from, to });
    const trace = policy.trace(packet);
    if (condition) {
      expect([trace.verdict, trace.cause], line).toEqual(["unknown", RUN_TIME_CAUSES[condition]]);
      continue;
    }
    expect(trace.verdict, line).toBe(verdict);
    if (trace.cause === "rule") expect(trace.rule, line).toBe(rule);
    // No file tells a leased address, or which line's address the NAT takes.
    const isHidden = from === LEASED_IP || (name === "twoLines" && rule === "lan_out" && service !== "udp/5060");
    expect(translationOf(trace, destination), line).toEqual({ from: isHidden ? undefined : from, to });
  }
});

test("at most one flow in ten is unknown", () => {
  const flows = Object.values(SITES).flatMap((site) => site.flows);
  expect(flows.filter(({ condition }) => condition).length).toBeLessThanOrEqual(flows.length / 10);
});

test("the audit finds a rule that is too wide on every site", async () => {
  const wide =
    "add IPPolicy Name=wide SourceInterface=any SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=all-nets Service=all_services";
  for (const [name, { configuration }] of Object.entries(SITES)) {
    await using simulator = await startSimulator({ condition: SITES_TIME, configuration: [...configuration, wide] });
    const findings = new Policy(readConfiguration(simulator.committedXml), { now }).audit();
    const { redundant = [], expired, exposed, ...others } = Object.groupBy(findings, ({ kind }) => kind);
    expect(Object.values(others).flat(), name).toMatchObject([{ kind: "any-any", name: "wide" }]);
    for (const { fix } of redundant) expect(fix).toMatch(/^Narrow wide /);
  }
});
