// What a rule's settings say about its lines in the log.

import type { Entry } from "./catalogue.ts";

/** A connection is logged as Info, unless its rule says otherwise. A receiver may take only the graver lines. */
const SEVERITIES = ["Info", "Notice", "Warning", "Error", "Critical", "Alert", "Emergency"];

/** For so long, a site may log drops and no connection. Beyond it, connections were not being logged. */
export const MOST_DAYS_IDLE = 7;

/** A firewall sends no Debug lines unless it is told to. */
export function isLogged({ object: { properties } }: Entry): boolean {
  return properties.LogEnabled !== "False" && properties.LogSeverity !== "Debug";
}

/** From 0, the mildest. */
export function severityOf({ object: { properties } }: Entry): number {
  return Math.max(0, SEVERITIES.indexOf(String(properties.LogSeverity)));
}
