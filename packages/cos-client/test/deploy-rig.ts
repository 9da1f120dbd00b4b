import { TestClock } from "@pi-clavister/test-kit";
import { deployScript, parseScript, rollBack } from "../src/index.ts";
import { startRig } from "./rig.ts";

export const INBOUND = "SourceInterface=wan SourceNetwork=all-nets DestinationInterface=dmz";
export const PUBLISH = `add IP4Address mail Address=192.0.2.25 Comments="mail server"
add ServiceTCPUDP smtp DestinationPorts=25
add IPPolicy Index=1 Name=mail_in ${INBOUND} DestinationNetwork=mail Service=smtp`;
export const yes = async () => true;

/** A rig that skips the waiting, with a way to deploy and to read the committed objects without the save stamps. */
export async function startDeployRig(options = {}) {
  const rig = await startRig({ clock: new TestClock(), ...options });
  return Object.assign(rig, {
    deploy: (text, more) => deployScript(rig.firewall, parseScript(text), { confirm: yes, ...more }),
    rollBack: (more) => rollBack(rig.firewall, { confirm: yes, ...more }),
    committed: () => rig.simulator.committedXml.split("\n").slice(1).join("\n"),
    pending: () => rig.simulator.console(["show -changes"]),
    /** Runs `action` once, in place of the next such command. */
    onceAt(command, action) {
      rig.answers[command] = (session) => {
        delete rig.answers[command];
        action(session);
      };
    },
  });
}

export const NOTHING = "There are no changes.";
export const THEIRS = "add IP4Address theirs Address=192.0.2.8";
export const edits = (rig) =>
  rig.lines().filter((line) => /^(add|set|delete|reject|activate|commit|script -exec)/.test(line));
