// What a front end needs before it runs anything. It loads none of the work.
export { type Definition, type Invocation, type Starter, UsageError } from "./definition.ts";
export { type Completion, complete, describeUsage, type Menu, offered, optionsOf } from "./menu.ts";
export { PLUGIN_CODES, pluginLine } from "./nagios.ts";
export { type Parsed, parseArguments, parseLine } from "./parse.ts";
