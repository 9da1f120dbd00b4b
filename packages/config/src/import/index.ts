// An entry point of its own, so that only an import loads the CSV parser.
export { explainRows, type ImportPlan, planImport } from "./plan.ts";
export type { ImportedFirewall } from "./row.ts";
export { writeImport } from "./write.ts";
