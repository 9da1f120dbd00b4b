import { appendFileSync } from "node:fs";

/** Stands in for herdr. */
export default function (pi) {
  pi.events.on("herdr:blocked", (event) => appendFileSync("events.jsonl", `${JSON.stringify(event)}\n`));
}
