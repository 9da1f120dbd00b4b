import {
  type ChangeSource,
  counted,
  FirewallError,
  listRuns,
  type NamedFirewall,
  type PastRun,
} from "@pi-clavister/cos-client";
import { isForFleet, UsageError } from "../definition.ts";
import type { FleetTools, Host, Job, Output, Verdict, Work } from "../host.ts";
import { type Changer, changeOne, changerFor } from "./change.ts";
import { carryOutInWaves, prepareAll, type Rollout } from "./waves.ts";

/** Names a firewall that holds the undone script's result from an earlier run, with the command that undoes that. */
async function reportStillHeld(
  run: PastRun,
  { name, firewall }: NamedFirewall,
  output: Output,
  { signal, actor }: Host,
): Promise<Verdict> {
  const held = await run.findStillHeld(firewall, { signal, actor });
  if (!held) return undefined;
  const { backup, laterChanges } = held;
  const command = backup && `${actor === "person" ? "/" : ""}clavister rollback --firewall ${name} ${backup}`;
  const later = laterChanges > 0 ? `, and ${counted(laterChanges, "later change")}` : "";
  const text = command
    ? `It still holds that script's result, from an earlier run. To undo that${later}: ${command}`
    : "It still holds that script's result, which no run from this computer put there. Undo it with a script.";
  output.json.stillHolds = { backup, command };
  output.callAttention(text);
  output.write({ output: text });
  return "found";
}

function isUndone({ plans }: Rollout): boolean {
  return [...plans.values()].every(
    (each) => !(each instanceof FirewallError) && each.plan.commands.length + each.plan.blockers.length === 0,
  );
}

/** Undoes the newest run among these firewalls. If that is done already, a person is offered the one before it. */
async function rollBackFleet(targets: NamedFirewall[], changer: Changer, tools: FleetTools): Promise<void> {
  const runs = await listRuns(targets.map(({ firewall }) => firewall));
  const prepareRun = (run: PastRun | undefined): Promise<Rollout> => {
    const members = targets.filter(({ firewall }) => run?.changes.has(firewall) ?? true);
    const sourceFor = ({ firewall }: NamedFirewall): ChangeSource => ({
      kind: "undo",
      change: run?.changes.get(firewall),
      furtherBack: run !== runs[0],
    });
    return prepareAll(members, sourceFor, changer, tools);
  };
  let [run] = runs;
  let rollout = await prepareRun(run);
  for (const older of changer.attended && isUndone(rollout) ? runs.slice(1) : []) {
    const candidate = await prepareRun(older);
    if ([...candidate.plans.values()].every((each) => each instanceof FirewallError)) break;
    if (isUndone(candidate)) continue;
    [run, rollout] = [older, candidate];
    break;
  }
  const undone = run;
  if (!undone) return carryOutInWaves(rollout, changer, tools);

  const stillHeld = (target: NamedFirewall, output: Output): Promise<Verdict> =>
    reportStillHeld(undone, target, output, changer.host);
  await carryOutInWaves(rollout, changer, tools, stillHeld);
  await tools.visitAll(
    targets.filter(({ firewall }) => !undone.changes.has(firewall)),
    async (target) =>
      void (await tools.report(target, async (output) => {
        const verdict = await stillHeld(target, output);
        output.setStatus("unchanged");
        output.write({ output: "Left alone: the run that is being undone did not change it." });
        return verdict;
      })),
  );
}

export const rollback: Work = async (invocation, host): Promise<Job> => {
  const [name] = invocation.operands;
  const replacementHardware = "replacement-hardware" in invocation.options;
  if (name && isForFleet(invocation))
    throw new UsageError("a backup belongs to one firewall. Use --firewall, or name no backup.");
  if (replacementHardware && !name) throw new UsageError("with --replacement-hardware, name the old device's backup.");
  const changer = await changerFor(invocation, host);
  if (isForFleet(invocation)) return { together: (targets, tools) => rollBackFleet(targets, changer, tools) };
  return changeOne(
    changer,
    name ? { kind: "backup", name, replacementHardware } : { kind: "undo", furtherBack: changer.attended },
  );
};
