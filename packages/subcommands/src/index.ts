export { locateConfig } from "@pi-clavister/config";
export { Fleet, formatAsides, formatReport, labelled, type Report } from "@pi-clavister/cos-client";
export { type ChatResult, chatSink } from "./chat.ts";
export { type Ending, execute } from "./execute.ts";
export type { Host, Label, Sink } from "./host.ts";
export { type CallResult, type ModelCall, type ModelHost, runModelCall } from "./model-call.ts";
export type { NextSteps } from "./next-step.ts";
export type { Failure } from "./result.ts";
