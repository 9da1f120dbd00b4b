import sax from "sax";
import { isRuleEntry } from "../schema/schema.ts";
import {
  type ConfigObject,
  type Configuration,
  createObject,
  ModelError,
  nameOf,
  type SaveStamps,
} from "../tree/tree.ts";
import { MAX_DEPTH, type Normaliser } from "./values.ts";

export const STAMPS = ["LocalCfgVersion", "ConfigUser", "ConfigSession", "ConfigIP", "ConfigDate"] as const;
const UNKNOWN_ENTITY = /&(?!(?:amp|lt|gt|quot|apos|num|#\d+|#x[\da-fA-F]+);)/g;

function parse(xml: Iterable<string>, normaliser: Normaliser): ConfigObject {
  const parser = sax.parser(true, { strictEntities: true });
  // Backups use this entity without declaring it.
  parser.ENTITIES.num = "#";
  // XML forbids control characters, but a comment that was pasted into the firewall may hold one.
  for (let code = 1; code < 32; code++) {
    for (const name of [`#${code}`, `#x${code.toString(16)}`]) parser.ENTITIES[name] = String.fromCharCode(code);
  }
  const top = createObject("");
  const open = [top];
  const fail = (problem: string): never => {
    throw new ModelError(problem, parser.line + 1);
  };
  parser.onerror = (error): never =>
    fail(`The XML is broken or cut off (${error.message.split(/[:\n]/)[0]}). Use a whole backup.`);
  parser.onopentag = ({ name: type, attributes }): void => {
    if (open.length > MAX_DEPTH) fail(`Objects are nested more than ${MAX_DEPTH} deep.`);
    const object = createObject(type);
    for (const property in attributes) {
      const text = attributes[property] as string;
      if (property === "disabled") object.disabled = /^(?:1|true)$/i.test(text);
      else {
        const value = normaliser.value(type, property, text);
        if (value !== undefined && property !== "__proto__") object.properties[property] = value;
      }
    }
    open.at(-1)?.children.push(object);
    open.push(object);
  };
  parser.onclosetag = (): void => void open.pop();
  parser.ontext = (text): void => {
    const { type, properties } = open.at(-1) ?? top;
    // Nothing says what an element's own text means, so it is compared and never shown.
    const value = text.trim() && normaliser.value(type, "TextSecret", text.trim());
    if (value) properties.Text = value;
  };
  parser.oncdata = parser.ontext;
  // Any other entity is kept as it is written.
  for (const piece of xml) parser.write(piece.replace(UNKNOWN_ENTITY, "&amp;"));
  parser.close();
  return top.children[0] ?? fail("There is no configuration in the XML.");
}

/** A comment group is named by its position, which shifts when another is added. */
function nameCommentGroups(parent: ConfigObject, groups: ConfigObject[]): void {
  for (const child of parent.children) {
    const description = groups[Number(child.properties.CommentGroup) - 1]?.properties.Description;
    if (description) child.properties.CommentGroup = description;
    nameCommentGroups(child, groups);
  }
}

function commentGroupsIn({ children }: ConfigObject): ConfigObject[] {
  return children
    .filter((child) => child.type === "CommentGroup" || child.children.length > 0)
    .flatMap((child) => (child.type === "CommentGroup" ? child : commentGroupsIn(child)));
}

/** The root element stands for the `Device` object, and carries the save stamps. */
function takeDevice(root: ConfigObject): SaveStamps {
  const device = root.children.find(({ type }) => type === "Device") ?? createObject("Device");
  const properties = { ...root.properties, ...device.properties };
  const stamps = Object.fromEntries(
    STAMPS.flatMap((name) => (properties[name] ? [[name, String(properties[name])]] : [])),
  );
  for (const name of [...STAMPS, "SchemaVersion"]) delete properties[name];
  [device.properties, root.properties] = [properties, {}];
  if (Object.keys(properties).length > 0 && !root.children.includes(device)) root.children.unshift(device);
  return stamps;
}

function hoistMainRules(root: ConfigObject): Configuration["rulesAt"] {
  const main = root.children.find((child) => child.type === "IPRuleSet" && nameOf(child) === "main");
  if (!main) return "root";
  const hasRootRules = root.children.some(({ type }) => isRuleEntry(type));
  root.children = root.children.flatMap((child) => (child === main ? main.children : child));
  return hasRootRules ? "root" : "rule-set";
}

/** `xml` runs from `<SecurityGateway` to its end, or to where the file was cut. */
export function readXml(xml: Iterable<string>, normaliser: Normaliser): Configuration {
  const root = parse(xml, normaliser);
  const commentGroups = commentGroupsIn(root);
  if (commentGroups.length > 0) nameCommentGroups(root, commentGroups);
  const schemaVersion = root.properties.SchemaVersion?.toString();
  return { root, source: "xml", schemaVersion, stamps: takeDevice(root), rulesAt: hoistMainRules(root) };
}
