import { THOROUGH } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { demoWith } from "../src/devices.ts";
import { measureOn } from "../src/subcommands/measure.ts";
import { missingFrom, STEPS, subcommandOf } from "../src/subcommands/steps.ts";

test("every subcommand has a step, and one without is noticed", () => {
  expect(missingFrom(STEPS)).toEqual([]);
  expect(missingFrom(STEPS.filter((step) => subcommandOf(step) !== "status"))).toEqual(["status"]);
});

test.runIf(THOROUGH)("each step gives its answer through the CLI, Pi and MCP", { timeout: 600_000 }, async () => {
  const table = await measureOn({ Small: demoWith({ rules: 0, addresses: 0 }) });
  expect(table).toMatch(/^\| `trace`( \| [\d.]+ ms){3} \|$/m);
});
