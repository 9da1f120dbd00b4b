export { locateConfig } from "@pi-clavister/config";
export { Fleet, formatAsides, formatReport, labelled, type Report } from "@pi-clavister/cos-client/core";
export { type ChatResult, chatSink } from "./chat.ts";
export { execute } from "./execute.ts";
export type { Ending, Host, Label, Sink } from "./host.ts";
export { type CallResult, type FailedCalls, type ModelCall, runModelArguments, runModelCall } from "./model-call.ts";
export { MODEL_MENU, type ModelHost } from "./model-subcommand.ts";
export type { NextSteps } from "./next-step.ts";
export type { Failure } from "./result.ts";
