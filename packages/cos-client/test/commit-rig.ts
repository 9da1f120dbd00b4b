import { QUIRKS } from "@pi-clavister/cos-simulator";
import { applyChanges, formatReport, parseScript, runScript } from "../src/index.ts";

export const ADD = "add IP4Address new Address=192.0.2.7";
export const THEIRS = "add IP4Address theirs Address=192.0.2.8";
export const LOCK = "set RemoteMgmtSSH ssh_mgmt Network=lan_net";
/** A firewall's default validation timeout. */
export const WINDOW_MS = 30_000;

const once = (action) => {
  let done = false;
  return (progress) => {
    if (!done && (progress.stage ?? progress).startsWith?.("Waiting")) {
      done = true;
      action?.();
    }
  };
};

/** Each way to make a change and commit it. `whileHeld` is called as the hold begins. They resolve with the result. */
export const SENDERS = {
  async commands(rig, change, whileHeld) {
    await rig.run(change);
    await rig.run("activate").catch((error) => error.outcome === "outcome unknown" || Promise.reject(error));
    // Another client, as another process would be.
    return formatReport(await rig.newClient().run({ command: "commit" }, { onProgress: once(whileHeld) }));
  },
  async script(rig, change, whileHeld, after = "") {
    let last;
    await runScript(rig.firewall, parseScript(`${change}\nactivate\ncommit\n${after}`), {
      onProgress: once(whileHeld),
      onResult(result) {
        last = result;
      },
    });
    return formatReport(last);
  },
  async apply(rig, change, whileHeld) {
    await rig.run(change);
    return (await applyChanges(rig.firewall, { confirm: async () => true, onProgress: once(whileHeld) })).text;
  },
};

export const ACTIVATION_SWITCHES = [
  "activatePrompt",
  "activateSession",
  "earlyCommit",
  "timeoutSetting",
  "pendingList",
  "editsAtRollback",
  "lockedOutSessions",
];

/** Eight devices on which every pair of switches takes all four combinations: the parities of a switch's number. */
export const ACTIVATION_DEVICES = Array.from({ length: 8 }, (_, row) => {
  const parity = (bits) => (bits ^ (bits >> 1) ^ (bits >> 2)) & 1;
  const values = ACTIVATION_SWITCHES.map((name, index) => [name, QUIRKS[name][parity(row & (index + 1))]]);
  return { quirks: Object.fromEntries(values), sender: Object.keys(SENDERS)[row % 3] };
});
