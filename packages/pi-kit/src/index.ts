export { type CappedOutput, capOutput, OutputCollector, type OutputLimits } from "@pi-clavister/private-files";
export { type DialogOptions, openDialog, promptSecret, visible } from "./dialogs.ts";
