import { namingOf } from "../schema/schema.ts";
import { type ConfigObject, nameOf } from "./tree.ts";

/** One object among its siblings. A rule or a route has an `index`, from 1. A singleton has neither that nor a name. */
export interface PathStep {
  type: string;
  name?: string;
  index?: number;
}

/** From the root to an object, which is the last step. The rules of `main` stand at the root. */
export type ObjectPath = readonly PathStep[];

/** `index` is the object's place among those that share its numbering. */
export function stepOf(object: ConfigObject, index?: number): PathStep {
  const naming = namingOf(object);
  const name = naming === "singleton" ? undefined : nameOf(object);
  return pathStep(object.type, name, naming === "indexed" ? index : undefined);
}

/** Leaves out an empty name and an index of 0. Plain literals take a fraction of the time and room of spreads. */
export function pathStep(type: string, name: string | undefined, index: number | undefined): PathStep {
  if (index) return name ? { type, name, index } : { type, index };
  return name ? { type, name } : { type };
}

export function lastStep(path: ObjectPath): PathStep {
  return path.at(-1) as PathStep;
}

/** `web`, `2(web_in)` or `2`, as the firewall lists it and as a command takes it. */
export function formatStep({ name = "", index }: PathStep): string {
  return index ? `${index}${name && `(${name})`}` : name;
}

/** Where an object is, such as `9(Temporary)/1(vendor_test)`. */
export function formatPlace(path: ObjectPath): string {
  return path
    .map((step, at) => formatStep(step) || (at < path.length - 1 ? step.type : ""))
    .filter(Boolean)
    .join("/");
}

/** The one way to print an object: its type and its place, as in `IPPolicy 9(Temporary)/1(vendor_test)`. */
export function formatPath(path: ObjectPath): string {
  return `${lastStep(path).type} ${formatPlace(path)}`.trimEnd();
}

/** A key for maps that stays the same when numbers shift. Namesakes share one, and so do siblings without a name. */
export function identityOf(path: ObjectPath): string {
  const { type, name } = lastStep(path);
  const parents = path.slice(0, -1).map((step) => step.name ?? step.index);
  return JSON.stringify([type.toLowerCase(), parents, name]);
}
