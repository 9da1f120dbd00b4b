import { chosenOf, type Work } from "../host.ts";

export const connect: Work =
  (_invocation, { signal }) =>
  async ({ firewall }, output) => {
    await firewall.connect(signal);
    output.write({ output: `Connected to ${firewall.device ?? "the firewall, which has hung up again"}.` });
  };

/** Without a name or a tag, this reaches every firewall in use, also one whose settings file has gone. */
function letGo(how: "disconnect" | "reload", afterwards: string): Work {
  return ({ options }, host) => ({
    async alone(output): Promise<undefined> {
      const fleet = await host.fleet();
      const chosen = (options.firewall ?? options.tag) === undefined ? undefined : await chosenOf(fleet, options);
      const firewalls = chosen?.map(({ firewall }) => firewall) ?? [...fleet.used.values()];
      await Promise.all(firewalls.map((firewall) => firewall[how]()));
      const from = chosen ? ` from ${chosen.map(({ name }) => name).join(", ")}` : "";
      output.write({ output: `Disconnected${from}. ${afterwards}` });
    },
  });
}

export const disconnect: Work = letGo("disconnect", "Pending changes stay on the firewall.");
export const reload: Work = letGo("reload", "The settings are read again on next use.");
