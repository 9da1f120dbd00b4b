export { type Command, type CommandParts, formatCommand, parseCommand } from "./command.ts";
export { contextCommands, formatContext, parseContext } from "./context.ts";
export { CommandLineError } from "./line.ts";
export { withoutCategory } from "./object.ts";
export { type ListedProperty, readProperties } from "./properties.ts";
export { quote, unquote } from "./quoting.ts";
export { type ScriptLine, splitScript } from "./script.ts";
export { columnsOf, cutRow, isRule, listedRows } from "./table.ts";
export { type Span, scanWords, splitWords, type Word } from "./words.ts";
