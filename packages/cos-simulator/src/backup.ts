import { type SaveStyle, savedObjects, savedProperties } from "./saved-form.ts";
import type { ConfigObject } from "./tree.ts";
import { ROOT } from "./types/common.ts";

// Neither is valid UTF-8, so a reader that decodes the whole package damages it.
const HEADER = Buffer.from("FPKG\x00\x01\xff\xfe\x80\x9d\x00\x00config.xml\x00\xc3\x28", "latin1");
const TRAILER = Buffer.from([0x00, 0xff, 0xc0, 0x80, 0xfe]);
/** XML does not declare `&num;`, but real backups use it. */
const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "#": "&num;",
  "\n": "&#10;",
  "\r": "&#13;",
};

/** `config.bak`: a binary package around the configuration as XML. */
export function packBackup(root: ConfigObject, style: SaveStyle): Buffer {
  return Buffer.concat([HEADER, Buffer.from(toXmlDocument(root, style)), TRAILER]);
}

/** The root element stands for the `Device` object, and holds the save stamps. */
export function toXmlDocument(root: ConfigObject, style: SaveStyle): string {
  const objects = savedObjects(root, style);
  const device = objects.find(({ type }) => type === "Device");
  const attributes = Object.entries({ SchemaVersion: "15.00.00", ...device?.properties, ...root.properties });
  const body = objects.flatMap((child) => (child === device ? [] : toXml(child, style, "  ")));
  return [`<${ROOT}${toAttributes(attributes)}>`, ...body, `</${ROOT}>`].join("\n");
}

function toAttributes(entries: [string, string][]): string {
  return entries
    .map(([name, value]) => ` ${name}="${value.replace(/[&<>"#\n\r]/g, (character) => ENTITIES[character] ?? "")}"`)
    .join("");
}

function toXml(object: ConfigObject, style: SaveStyle, indent: string): string[] {
  const { type, disabled, children } = object;
  const attributes = toAttributes(savedProperties(object, style, ", ")) + (disabled ? ' disabled="1"' : "");
  if (children.length === 0) return [`${indent}<${type}${attributes} />`];
  const inner = children.flatMap((child) => toXml(child, style, `${indent}  `));
  return [`${indent}<${type}${attributes}>`, ...inner, `${indent}</${type}>`];
}
