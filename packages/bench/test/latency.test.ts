import { THOROUGH } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { benchLatency } from "../src/latency.ts";

test.runIf(THOROUGH)("each client gets the whole output of each workload", { timeout: 300_000 }, async () => {
  const table = await benchLatency(0);
  for (const client of ["cos-client", "through Pi", "through MCP"])
    expect(table).toMatch(new RegExp(`^\\| \\*\\*${client}\\*\\* \\|[^|]*(\\| [\\d.]+ \\([\\d.]+×\\) ){5}\\|$`, "m"));
});
