// One end's tunnel object, with its key, its proposals and its routes.
import type { TunnelEnd } from "../policy/across/tunnel-end.ts";
import type { Entry } from "../policy/model/catalogue.ts";
import { placeCalled } from "../policy/reach/names.ts";
import { isKnownProperty } from "../schema/schema.ts";
import { WEAK_ALGORITHMS } from "../schema/types/vpn.ts";
import { covers, type Ranges, subtract, unite } from "../sets/ranges.ts";
import { isOn, itemsOf, textOf } from "../tree/properties.ts";
import { createObject, type Secret } from "../tree/tree.ts";
import type { Draft } from "./draft.ts";
import { Refusal } from "./intent.ts";
import { addressFor } from "./objects.ts";
import type { TunnelSite } from "./tunnel-site.ts";

const AES_BITS = "256";
const DH_GROUP = "14";

/** Any two such lists agree on AES-256 with SHA-256. Two that also take a shorter key could settle on that. */
function isSuitable({ object }: Entry): boolean {
  const switches = Object.keys(object.properties).filter((property) => isOn(object, property));
  return (
    ["AESEnabled", "SHA256Enabled"].every((property) => switches.includes(property)) &&
    switches.every((property) => isKnownProperty(object.type, property) && !(property in WEAK_ALGORITHMS)) &&
    textOf(object, "AESMinKeySize") === AES_BITS &&
    (textOf(object, "AESMaxKeySize") ?? AES_BITS) === AES_BITS
  );
}

function proposalFor(draft: Draft, type: string, wishedName: string): string {
  const sizes = { AESMinKeySize: AES_BITS, AESKeySize: AES_BITS, AESMaxKeySize: AES_BITS };
  return (
    draft.model.catalogue.enabled(type).find(isSuitable)?.name ??
    draft.add(type, wishedName, { AESEnabled: "True", SHA256Enabled: "True", ...sizes })
  );
}

/** Gives the new tunnel's name. It routes `remote` by itself. A peer without a fixed address may call from anywhere. */
export function addTunnel(
  draft: Draft,
  there: TunnelSite,
  { local, remote, key }: { local: Ranges; remote: Ranges; key: Secret },
): string {
  // A long name must not push out the word that says what the object is.
  const stem = there.name.slice(0, 24);
  return draft.add("IPsecTunnel", `${stem}_vpn`, {
    LocalNetwork: addressFor(draft, local),
    RemoteNetwork: addressFor(draft, remote),
    RemoteEndpoint: there.address.length > 0 ? addressFor(draft, there.address) : "all-nets",
    AuthMethod: "PSK",
    PSK: draft.add("PSK", `${stem}_psk`, { Type: "ASCII", PSKAscii: key }),
    IKEVersion: "2",
    IKEAlgorithms: proposalFor(draft, "IKEAlgorithms", "ike_aes256_sha256"),
    IPsecAlgorithms: proposalFor(draft, "IPsecAlgorithms", "esp_aes256_sha256"),
    DHGroup: DH_GROUP,
    PFSDHGroup: DH_GROUP,
    AutoInterfaceNetworkRoute: "True",
  });
}

/** Adds networks to a tunnel. The objects that it names stay as they are, since rules use them too. */
export function extendTunnel(draft: Draft, end: TunnelEnd, local: Ranges, remote: Ranges): string {
  const { catalogue } = draft.model;
  const { name } = end.entry;
  const tunnel = draft.copyOf(catalogue.find("interface", name));
  const sides = [
    ["LocalNetwork", end.local, local],
    ["RemoteNetwork", end.remote, remote],
  ] as const;
  for (const [property, carried, wanted] of sides) {
    if (covers(carried, wanted)) continue;
    if (!end.areNetworksKnown) throw new Refusal(`The networks of ${name} cannot be told. Extend it by hand.`);
    const named = itemsOf(tunnel, property).filter((item) => catalogue.find("address", item));
    const places = named.map((item) => placeCalled(draft.model, `address:${item}`));
    tunnel.properties[property] = addressFor(draft, unite([carried, wanted]), places);
  }
  const unrouted = subtract(remote, end.routed);
  const main = catalogue.find("routing-table", "main");
  if (unrouted.length > 0 && main && textOf(tunnel, "AutoInterfaceNetworkRoute") === "False")
    draft.copyOf(main).children.push(createObject("Route", { Interface: name, Network: addressFor(draft, unrouted) }));
  return name;
}
