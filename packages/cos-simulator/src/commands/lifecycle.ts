import { Refusal } from "../command-line.ts";
import { findErrors } from "../configuration.ts";
import type { Command, Reply } from "./command.ts";

const logout: Command = { summary: "End this session.", run: () => ({ lines: [], ends: "session" }) };

export const LIFECYCLE: Record<string, Command> = {
  activate: {
    summary: "Apply the pending changes until they are committed or rolled back.",
    writes: true,
    run({ firewall, username, via }): Reply {
      const errors = findErrors(firewall.pending, firewall.quirks).length;
      if (errors > 0) throw new Refusal(`The configuration has ${errors} error(s). See "show -errors"`);
      const reconfigured = firewall.activate({ username, via });
      const { activateSession, activatePrompt, timeoutSetting } = firewall.quirks;
      const within = `within ${Math.ceil(firewall.validationTimeoutMs / 1000)} seconds`;
      return {
        lines: [
          "Activating configuration changes...",
          `Issue "commit" ${timeoutSetting === "shown" ? within : "soon"} to keep them.`,
        ],
        ends: activateSession === "dropped" ? "connections" : undefined,
        busyUntil: activatePrompt === "after-reconfiguration" ? reconfigured : undefined,
      };
    },
  },
  commit: {
    summary: "Keep the activated configuration.",
    writes: true,
    run({ firewall }): string[] {
      if (!firewall.activated) throw new Refusal("There is no activated configuration to commit");
      if (firewall.reconfiguring && firewall.quirks.earlyCommit === "refused") {
        throw new Refusal("Reconfiguration is still in progress");
      }
      firewall.commit();
      return ["Committed changes."];
    },
  },
  cancel: {
    summary: "Roll back the activated configuration now.",
    writes: true,
    run({ firewall }): string[] {
      if (!firewall.activated) throw new Refusal("There is no activated configuration to cancel");
      firewall.rollBack();
      return ["Restored the previous configuration."];
    },
  },
  shutdown: {
    summary: "Restart at once. Connections, script files and all that is not committed are lost.",
    usage: "[<Seconds>] [-reboot]",
    writes: true,
    run({ firewall }): Reply {
      firewall.restart();
      return { lines: ["Restarting..."], ends: "connections" };
    },
  },
  exit: logout,
  logout,
};
