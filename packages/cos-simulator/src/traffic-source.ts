import { Firewall } from "./firewall.ts";
import { resolveSettings, type SimulatorOptions } from "./options.ts";
import { seedConfiguration } from "./seed.ts";
import type { Simulator } from "./simulator.ts";

/** A simulator's `send` with no server behind it. It keeps no lines, so it suits a log of any length. */
export function createTrafficSource(options: Pick<SimulatorOptions, "configuration"> = {}): Pick<Simulator, "send"> {
  const settings = resolveSettings({ ...options, record: false });
  const firewall = new Firewall(settings, () => {});
  seedConfiguration(firewall, settings);
  return { send: (packet, when) => firewall.syslog.send(firewall.running, packet, when) };
}
