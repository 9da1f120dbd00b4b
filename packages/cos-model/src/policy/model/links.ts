import { propertiesWhere } from "../../schema/schema.ts";
import { itemsOf } from "../../tree/properties.ts";
import type { Catalogue, Entry } from "./catalogue.ts";

/** Whether an interface is disabled, or all that it runs over is. */
export function isDown(entry: Entry, catalogue: Catalogue, above: readonly Entry[] = []): boolean {
  if (entry.off) return true;
  const { object } = entry;
  const carriers = propertiesWhere(object.type, ({ isCarrier }) => isCarrier)
    .flatMap((property) => itemsOf(object, property))
    .map((name) => catalogue.find("interface", name));
  const isCut = (carrier: Entry | undefined): boolean =>
    carrier !== undefined && !above.includes(carrier) && isDown(carrier, catalogue, [...above, entry]);
  return carriers.length > 0 && carriers.every(isCut);
}
