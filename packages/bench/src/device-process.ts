// The simulators and their relays, apart from the clients so that neither slows the other's event loop.
import { once } from "node:events";
import { type Session, startSimulator } from "@pi-clavister/cos-simulator";
import { startRelay } from "@pi-clavister/test-kit";
import type { LabOptions } from "./devices.ts";
import { BIG_ROWS, PAGED_ROWS } from "./workloads.ts";

const [count = 1, roundTripMs = 0] = process.argv.slice(2).map(Number);
const [{ simulator: options, configurations }] = (await once(process, "message")) as [Required<LabOptions>];
const big = Buffer.from(`${BIG_ROWS.join("\r\n")}\r\n`);

function intercept(line: string, session: Session): boolean {
  if (line === "activate") process.send?.(Date.now());
  if (line === "show Paged") session.print(PAGED_ROWS);
  if (line === "show Big") {
    session.write(big);
    session.prompt();
  }
  return line === "show Paged" || line === "show Big";
}

const devices = await Promise.all(
  Array.from({ length: count }, async (_, at) => {
    const { port, fingerprints, admin } = await startSimulator({
      ...options,
      configuration: configurations[at] ?? options.configuration,
      quirks: { pager: "everywhere", ...options.quirks },
      maxSessions: 100,
      record: false,
      intercept,
    });
    return { port: (await startRelay(port, roundTripMs)).port, fingerprints, admin };
  }),
);
process.send?.(devices);
process.on("disconnect", () => process.exit());
