import type { Work } from "../host.ts";

export const connect: Work =
  (_invocation, { signal }) =>
  async ({ firewall }, output) => {
    await firewall.connect(signal);
    output.write({ output: `Connected to ${firewall.device ?? "the firewall, which has hung up again"}.` });
  };

/** Without a name, this reaches every firewall in use, also one whose settings file has gone. */
function letGo(how: "disconnect" | "reload", afterwards: string): Work {
  return ({ options: { firewall: name } }, host) => ({
    async alone(output): Promise<undefined> {
      const fleet = await host.fleet();
      const firewalls = name === undefined ? [...fleet.used.values()] : [(await fleet.get(name)).firewall];
      await Promise.all(firewalls.map((firewall) => firewall[how]()));
      output.write({ output: `Disconnected${name ? ` from ${name}` : ""}. ${afterwards}` });
    },
  });
}

export const disconnect: Work = letGo("disconnect", "Pending changes stay on the firewall.");
export const reload: Work = letGo("reload", "The settings are read again on next use.");

function editLogin(action: "logins" | "forget"): Work {
  return async ({ options }, host) => void (await host.editLogin?.(action, options.firewall));
}

export const logins: Work = editLogin("logins");
export const forget: Work = editLogin("forget");
