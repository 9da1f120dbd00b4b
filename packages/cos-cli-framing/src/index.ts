export { CommandLineError, checkLine, contextCommands, endedInPlace, RESET_COMMAND } from "./grammar/command-line.ts";
export { isKnownRead, lifecycleStep } from "./grammar/command-traits.ts";
export { CliSession, type CliState } from "./session/cli-session.ts";
export type { CliEvent, Diagnostics, Failure, FailureReason, Ready, Reply } from "./session/events.ts";
export { type CliOptions, DEFAULT_OPTIONS } from "./session/options.ts";
export type { Prompt } from "./shapes/prompt.ts";
