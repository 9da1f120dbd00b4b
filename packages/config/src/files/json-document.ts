import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { ConfigError, type ConfigErrorCode } from "../errors.ts";

/** JSON with comments and trailing commas. Its errors give positions, because the text may hold a password. */
export interface JsonDocument {
  value: unknown;
  /** The line of the value at `path`, if the file has one. */
  lineOf(path: JSONPath): number | undefined;
}

const MAX_DEPTH = 16;
const BACKSLASH_FIX = "Write each backslash twice, or use / in paths";
const SYNTAX_FIXES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'Put names and text in straight double quotes ("), start comments with //, and save as UTF-8',
  PropertyNameExpected: "A name in double quotes must come here",
  ValueExpected: "A value is missing",
  ColonExpected: "A colon must follow the name",
  CommaExpected: "A comma is missing before this point",
  CloseBraceExpected: "A closing } is missing",
  CloseBracketExpected: "A closing ] is missing",
  EndOfFileExpected: "Remove what follows the closing }",
  UnexpectedEndOfComment: "Close the comment with */",
  UnexpectedEndOfString: "A closing double quote is missing",
  InvalidEscapeCharacter: BACKSLASH_FIX,
  InvalidUnicode: BACKSLASH_FIX,
  InvalidCharacter: "Remove the tab or control character between the quotes",
};

/** The second of two properties with one name: a parser would keep either without a word. */
function findRepeatedName(node: Node): Node | undefined {
  const names = new Set<unknown>();
  for (const child of node.children ?? []) {
    if (child.type === "property") {
      const name: unknown = child.children?.[0]?.value;
      if (names.has(name)) return child;
      names.add(name);
    }
    const repeated = findRepeatedName(child);
    if (repeated) return repeated;
  }
  return undefined;
}

export function parseJsonDocument(path: string, text: string, code: ConfigErrorCode): JsonDocument {
  const linesUpTo = (offset: number): string[] => text.slice(0, offset).split(/\r\n?|\n/);
  const faultAt = (offset: number, problem: string): ConfigError => {
    const lines = linesUpTo(offset);
    return new ConfigError(
      code,
      `${path}, line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${problem}.`,
    );
  };

  // The parser recurses, so endless nesting would overflow the stack.
  const limitDepth = (offset: number, _size: number, _line: number, _column: number, at: () => JSONPath): void => {
    if (at().length > MAX_DEPTH) throw faultAt(offset, "brackets are nested too deeply. Remove the extra ones");
  };
  visit(text, { onObjectBegin: limitDepth, onArrayBegin: limitDepth });

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const fix = SYNTAX_FIXES[printParseErrorCode(error.error)] ?? "Correct the value";
    throw faultAt(error.offset, `syntax error. ${fix}`);
  }
  if (!root) throw new ConfigError(code, `${path} is empty. Fill it in, or delete it and save the login again.`);
  const repeated = findRepeatedName(root);
  if (repeated) throw faultAt(repeated.offset, "this name appears twice. Keep one of the two");

  return {
    value: getNodeValue(root),
    lineOf(at): number | undefined {
      const node = findNodeAtLocation(root, at);
      return node && linesUpTo(node.offset).length;
    },
  };
}
