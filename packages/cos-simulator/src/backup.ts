import type { ConfigObject } from "./tree.ts";

// Neither is valid UTF-8, so a reader that decodes the whole package damages it.
const HEADER = Buffer.from("FPKG\x00\x01\xff\xfe\x80\x9d\x00\x00config.xml\x00\xc3\x28", "latin1");
const TRAILER = Buffer.from([0x00, 0xff, 0xc0, 0x80, 0xfe]);
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** `config.bak`: a binary package around the configuration as XML, with its secrets in clear. */
export function packBackup(root: ConfigObject): Buffer {
  return Buffer.concat([HEADER, Buffer.from(toXmlDocument(root)), TRAILER]);
}

export function toXmlDocument(root: ConfigObject): string {
  const body = root.children.flatMap((child) => toXml(child, "  "));
  return ['<SecurityGateway SchemaVersion="15.00.00">', ...body, "</SecurityGateway>"].join("\n");
}

function toXml({ type, properties, disabled, children }: ConfigObject, indent: string): string[] {
  const attributes = Object.entries(disabled ? { ...properties, disabled: "1" } : properties)
    .map(([name, value]) => ` ${name}="${value.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? "")}"`)
    .join("");
  if (children.length === 0) return [`${indent}<${type}${attributes} />`];
  const inner = children.flatMap((child) => toXml(child, `${indent}  `));
  return [`${indent}<${type}${attributes}>`, ...inner, `${indent}</${type}>`];
}
