export { type CappedOutput, capOutput, OutputCollector, type OutputLimits } from "@pi-clavister/private-files";
export { type DialogOptions, openDialog } from "./dialog.ts";
export { promptSecret } from "./prompt-secret.ts";
export { visible } from "./visible.ts";
