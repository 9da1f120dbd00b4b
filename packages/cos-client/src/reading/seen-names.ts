/** What a configuration calls its addresses and interfaces, and its services. */
export interface TrafficNames {
  places: string[];
  services: string[];
}

/** By settings file, from the configuration that was last read from the firewall. */
export const SEEN_NAMES: Map<string, TrafficNames> = new Map();
