// What a front end needs before it runs anything. It loads none of the work.
export { type Definition, type Invocation, type Starter, UsageError } from "./definition.ts";
export { fold } from "./fold.ts";
export { describeUsage } from "./help.ts";
export { type Completion, complete, type Menu, mayFold, offered, optionsOf, runsSideBySide } from "./menu.ts";
export { PLUGIN_CODES, pluginLine } from "./nagios.ts";
export { type Parsed, parseArguments, parseLine } from "./parse.ts";
