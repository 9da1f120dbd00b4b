// What a configuration expects of the running firewall.
import { isOn, textOf } from "../tree/properties.ts";
import { type Configuration, createObject } from "../tree/tree.ts";
import { tunnelEndsOf } from "./across/tunnel-end.ts";
import { type Certificate, certificatesIn } from "./certificates.ts";
import { Catalogue, type Entry } from "./model/catalogue.ts";
import { InterfaceNumbers } from "./model/interface-numbers.ts";
import { compileNetwork } from "./model/network.ts";

const OFFSET = /^(?:GMT|UTC)(?:(plus|minus|[+-])(\d\d?)(?:[:_]?([0-5]\d))?)?$/i;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

/** The time zone of the firewall's clock. What the file does not tell is undefined. */
export interface Zone {
  /** Such as `Europe/Stockholm`. */
  place: string | undefined;
  /** Minutes east of UTC, without summer time. */
  standardMinutes: number | undefined;
  summerMinutes: number;
  /** When summer time holds. A day of the year is written as a number, such as 1031 for 31 October. */
  summer: "never" | "by-place" | { from: number; until: number } | undefined;
}

export interface ConfiguredTunnel {
  name: string;
  /** When it has a security association: always, while there is traffic, or while a client has dialled in. */
  isUp: "always" | "on-demand" | "roaming";
}

export interface Upkeep {
  zone: Zone;
  /** Undefined unless HA is switched on. */
  cluster: { synchronises: boolean } | undefined;
  tunnels: ConfiguredTunnel[];
  certificates: Certificate[];
}

export function clusterIn(catalogue: Catalogue): Entry | undefined {
  return catalogue.ofType("HighAvailability").find(({ object }) => isOn(object, "Enabled"));
}

export function zoneOf({ root }: Configuration): Zone {
  const settings = root.children.find(({ type }) => type === "DateTime") ?? createObject("DateTime", {});
  const text = (property: string): string | undefined => textOf(settings, property);
  const offset = OFFSET.exec(text("Timezone") ?? "");
  const [, sign = "", hours = 0, minutes = 0] = offset ?? [];
  const place = text("Location") ?? (offset ? undefined : text("Timezone"));
  const dayOf = (end: "Start" | "End"): number => {
    const month = MONTHS.indexOf(text(`DST${end}Month`)?.slice(0, 3).toLowerCase() ?? "") + 1;
    return (month || Number.NaN) * 100 + Number(text(`DST${end}Day`));
  };
  const summer = (): Zone["summer"] => {
    if (!isOn(settings, "DSTEnabled")) return text("DSTEnabled") || (offset && !place) ? "never" : undefined;
    if (place && text("DSTMode")?.toLowerCase() !== "manual") return "by-place";
    const [from, until] = [dayOf("Start"), dayOf("End")];
    return from && until ? { from, until } : undefined;
  };
  const east = (Number(hours) * 60 + Number(minutes)) * (/minus|-/i.test(sign) ? -1 : 1);
  return {
    place,
    standardMinutes: offset ? east : undefined,
    summerMinutes: Number(text("DSTOffset")) || 60,
    summer: summer(),
  };
}

function tunnelsIn(catalogue: Catalogue): ConfiguredTunnel[] {
  return tunnelEndsOf(compileNetwork(catalogue, new InterfaceNumbers()))
    .filter(({ isIpsec }) => isIpsec)
    .map(({ entry: { name }, isRoaming }) => {
      const object = catalogue.find("interface", name)?.object;
      return { name, isUp: isRoaming ? "roaming" : object && isOn(object, "AutoEstablish") ? "always" : "on-demand" };
    });
}

export function upkeepOf(configuration: Configuration): Upkeep {
  const catalogue = new Catalogue(configuration);
  const cluster = clusterIn(catalogue);
  return {
    zone: zoneOf(configuration),
    cluster: cluster && { synchronises: textOf(cluster.object, "Sync") !== "False" },
    tunnels: tunnelsIn(catalogue),
    certificates: certificatesIn(catalogue),
  };
}
