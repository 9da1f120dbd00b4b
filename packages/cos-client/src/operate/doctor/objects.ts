import { type ConfigObject, type Configuration, isRuleEntry } from "@pi-clavister/cos-model";
import type { CommandRequest } from "@pi-clavister/cos-session";
import { parseRow, requestFor } from "../../reading/pending/rows.ts";

function below({ children }: ConfigObject): ConfigObject[] {
  return children.flatMap((child) => [child, ...below(child)]);
}

export function objectsIn(configuration: Configuration | undefined): ConfigObject[] {
  return configuration ? below(configuration.root) : [];
}

/** Each word of each object's name. */
export function namesIn(configuration: Configuration): string[] {
  return objectsIn(configuration).flatMap(({ properties: { Name } }) =>
    typeof Name === "string" ? Name.split(" ") : [],
  );
}

export interface Example {
  request: CommandRequest;
  object: ConfigObject;
  property: string;
}

/** The first named object that has such a value, at the root or one level down, and the command that shows it. */
export function findExample(
  configuration: Configuration | undefined,
  fits: (value: ConfigObject["properties"][string]) => boolean,
): Example | undefined {
  const top = configuration?.root.children ?? [];
  const places = [
    ...top.map((object) => [object]),
    ...top.flatMap((parent) => parent.children.map((child) => [parent, child])),
  ];
  for (const place of places) {
    const object = place.at(-1);
    const [property] = Object.entries(object?.properties ?? {}).find(([, value]) => fits(value)) ?? [];
    // A rule's name may repeat, and where it is shown depends on the firmware.
    const isNamed = place.every(({ type, properties }) => properties.Name && !isRuleEntry(type));
    const row =
      property && isNamed && parseRow(`* ${object?.type} ${place.map((each) => each.properties.Name).join("/")}`);
    if (object && property && row) return { request: requestFor("show", row, "name"), object, property };
  }
  return undefined;
}
