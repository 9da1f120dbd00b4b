// An entry point of its own, so that only an import loads the CSV parser.
export { type ChangedFirewall, type Difference, differencesOf } from "./changes.ts";
export { explainRows, type ImportPlan, planImport } from "./plan.ts";
export type { ImportedFirewall } from "./row.ts";
export { writeImport } from "./write.ts";
