import { describeAuth, formatAccount, type Settings } from "@pi-clavister/config";
import {
  counted,
  describeRollback,
  type Firewall,
  FirewallError,
  type NamedFirewall,
} from "@pi-clavister/cos-client/core";
import { chosenOf, type Job, type Visit, type Work } from "../host.ts";
import type { NextSteps } from "../next-step.ts";
import { toFailure } from "../result.ts";
import { settingsOf } from "./list.ts";

/** A longer cell does not widen its column. */
const WIDEST_COLUMN = 32;

interface Row {
  name: string;
  target: string;
  state: string;
  /** What is too long for the table, and follows it. */
  remarks: string[];
}

function describeState({ device }: Firewall): string {
  return device ? `connected to ${device}` : "not connected";
}

function describeInFull(firewall: Firewall, settings: Settings): string {
  const { commitDueAt } = firewall;
  const rows = [
    ["Target", formatAccount(settings)],
    ...(settings.jump ?? []).map((bastion) => ["Through", formatAccount(bastion)]),
    ["State", describeState(firewall)],
    ...(commitDueAt ? [["Commit", `none yet, so the last activation ${describeRollback(commitDueAt)}`]] : []),
    ["Login", describeAuth(settings.auth)],
    ...settings.hostKeySha256.map((fingerprint) => ["Host key", fingerprint]),
    ["Limits", `${settings.commandTimeoutMs / 1000} s and ${settings.maxResponseBytes} bytes for each command`],
    ...(settings.modelAccess === "read" ? [["Model", "may only read"]] : []),
    ...(settings.expect ? [["Expect", `${settings.expect} must hold before every activate`]] : []),
    ["Settings", settings.path],
    ...settings.warnings.map((warning) => ["Warning", warning]),
  ];
  return rows.map(([label, value]) => `${label}:`.padEnd(10) + value).join("\n");
}

async function rowOf(target: NamedFirewall, nextSteps: NextSteps): Promise<Row> {
  const { name, firewall } = target;
  const settings = await settingsOf(target);
  if (settings instanceof FirewallError)
    return { name, target: "-", state: "unusable", remarks: [toFailure(settings, nextSteps, target).reason] };
  const { commitDueAt } = firewall;
  const remarks = [
    ...(commitDueAt ? [`No commit yet, so the last activation ${describeRollback(commitDueAt)}.`] : []),
    ...(settings.modelAccess === "read" ? ["The model may only read."] : []),
    ...settings.warnings,
  ];
  return { name, target: formatAccount(settings), state: describeState(firewall), remarks };
}

/** A remark that several firewalls share is made once. */
function listRemarks(rows: Row[]): string[] {
  const all = rows.flatMap(({ name, remarks }) => remarks.map((remark) => ({ name, remark })));
  return [...Map.groupBy(all, ({ remark }) => remark)].map(([remark, sharing]) => {
    const whose = sharing.length === rows.length ? "All" : sharing.map(({ name }) => name).join(", ");
    return `${whose}: ${remark.replace(/\n */g, "\n  ")}`;
  });
}

function formatTable(rows: Row[]): string {
  const lines = [{ name: "Firewall", target: "Target", state: "State" }, ...rows];
  const widthOf = (column: "name" | "target"): number =>
    Math.max(...lines.map((line) => line[column].length).filter((length) => length <= WIDEST_COLUMN));
  const [names, targets] = [widthOf("name"), widthOf("target")];
  return [
    ...lines.map(({ name, target, state }) => `${name.padEnd(names)}  ${target.padEnd(targets)}  ${state}`),
    "",
    ...listRemarks(rows),
    `${counted(rows.length, "firewall")}. Name one for its settings, or add --full.`,
  ].join("\n");
}

/** Missing or broken settings are a state to report, not a failure. */
export const status: Work = async ({ options }, host): Promise<Job> => {
  const { nextSteps } = host;
  const inFull: Visit = async (target, output): Promise<undefined> => {
    const settings = await settingsOf(target);
    const isUnusable = settings instanceof FirewallError;
    output.write({
      output: isUnusable ? toFailure(settings, nextSteps, target).reason : describeInFull(target.firewall, settings),
    });
  };
  const targets = await chosenOf(await host.fleet(), options);
  if (targets.length === 1 || "full" in options) return inFull;
  const rows: Row[] = [];
  for (const target of targets) rows.push(await rowOf(target, nextSteps));
  return { alone: async (output) => void output.write({ output: formatTable(rows) }) };
};
