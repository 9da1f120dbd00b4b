import { enabledChildrenOf, resolve } from "../configuration.ts";
import { type ConfigObject, overwrite, snapshot } from "../tree.ts";
import { INTERFACE_TYPES } from "../types/common.ts";

/** The configuration as it runs, with the objects of each DHCP or PPPoE line filled in. The saved one keeps 0.0.0.0. */
export function withLeases(saved: ConfigObject): ConfigObject {
  const lines = enabledChildrenOf(saved, ...INTERFACE_TYPES).filter(
    ({ type, properties }) => type === "PPPoETunnel" || properties.DHCPEnabled === "Yes",
  );
  if (lines.length === 0) return saved;
  const root = snapshot(saved);
  for (const [position, { type, properties }] of lines.entries()) {
    const prefix = `198.18.${position + 1}`;
    fill(root, properties.IP, `${prefix}.2`);
    // A PPPoE line gets only its own address. Its Network says what is routed there.
    if (type === "PPPoETunnel") continue;
    fill(root, properties.Network, `${prefix}.0/24`);
    fill(root, properties.DefaultGateway, `${prefix}.1`);
    fill(root, properties.DHCPDNS1, `${prefix}.53`);
    fill(root, properties.DHCPDNS2, `${prefix}.54`);
  }
  return root;
}

function fill(root: ConfigObject, reference: string | undefined, Address: string): void {
  const object = reference && resolve(root, ["IP4Address"], reference);
  if (!object) return;
  const parent = resolve(root, ["AddressFolder"], reference.split("/").at(-2) ?? "") ?? root;
  overwrite(parent, object, { ...object, properties: { ...object.properties, Address } });
}
