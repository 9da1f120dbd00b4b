import { expect, test } from "vitest";
import { missingFrom, STEPS, subcommandOf } from "../src/subcommands/steps.ts";

test("every subcommand has a step, and one without is noticed", () => {
  expect(missingFrom(STEPS)).toEqual([]);
  expect(missingFrom(STEPS.filter((step) => subcommandOf(step) !== "status"))).toEqual(["status"]);
});
