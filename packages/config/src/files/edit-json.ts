import { isDeepStrictEqual } from "node:util";
import { applyEdits, createScanner, findNodeAtLocation, modify, type Node, parseTree, visit } from "jsonc-parser";

/** The offset of the comma that follows a property, past any comments. */
function commaAfter(text: string, property: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(property.offset + property.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function cut(text: string, start: number, end: number): string {
  return text.slice(0, start) + text.slice(end);
}

/** Cuts a span, with its line if nothing else is on it. */
function cutWithLine(text: string, start: number, end: number): string {
  const lineStart = text.lastIndexOf("\n", start) + 1;
  const blankRest = /^[ \t]*\r?\n/.exec(text.slice(end))?.[0];
  const alone = blankRest !== undefined && text.slice(lineStart, start).trim() === "";
  return alone ? cut(text, lineStart, end + blankRest.length) : cut(text, start, end);
}

/** Removes a top-level property and one comma. The parser's own removal takes the neighbours' comments along. */
export function removeProperty(text: string, name: string): string {
  const root = parseTree(text);
  const property = root && findNodeAtLocation(root, [name])?.parent;
  if (!property) return text;
  const end = property.offset + property.length;
  const comma = commaAfter(text, property);
  if (comma !== undefined) return cutWithLine(cut(text, comma, comma + 1), property.offset, end);
  const rest = cutWithLine(text, property.offset, end);
  const previous = root.children?.at(-2);
  const dangling = previous && commaAfter(rest, previous);
  return dangling === undefined ? rest : cut(rest, dangling, dangling + 1);
}

function commentsIn(text: string, { offset, length }: Node): string[] {
  const value = text.slice(offset, offset + length);
  const comments: string[] = [];
  visit(value, { onComment: (start, size): void => void comments.push(value.slice(start, start + size)) });
  return comments;
}

/** Copies the comments inside a property's value to the lines above it, so that they outlast the value. */
function liftComments(text: string, name: string, indent: string): string {
  const root = parseTree(text);
  const value = root && findNodeAtLocation(root, [name]);
  if (!value?.parent) return text;
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = commentsIn(text, value).map((comment) => comment + lineEnd + indent);
  return text.slice(0, value.parent.offset) + lines.join("") + text.slice(value.parent.offset);
}

/** Sets the top-level properties that differ from `current`, and leaves the rest of the text as it was written. */
export function setProperties<Values extends object>(text: string, values: Values, current?: Values): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  let edited = text;
  for (const [name, value] of Object.entries(values)) {
    if (isDeepStrictEqual(value, current?.[name as keyof Values])) continue;
    edited = liftComments(edited, name, indent);
    edited = applyEdits(edited, modify(edited, [name], value, { formattingOptions }));
  }
  return edited;
}
