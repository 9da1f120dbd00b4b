export { isForgedProbe, isKnownRead, lifecycleStep } from "./commands/traits.ts";
export { isKnownVerb } from "./commands/verbs.ts";
export { CliSession, type CliState } from "./session/cli-session.ts";
export type { CliEvent, Diagnostics, Drawing, Failure, FailureReason, Ready, Reply } from "./session/events.ts";
export type { CliOptions } from "./session/options.ts";
export { isErrorLine } from "./shapes/device-error.ts";
export type { Prompt } from "./shapes/prompt.ts";
export { contextCommands, endedInPlace, RESET_COMMAND } from "./syntax/context.ts";
export { CommandLineError, checkLine, MAX_SCRIPT_LINE_LENGTH } from "./syntax/line.ts";
