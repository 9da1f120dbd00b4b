import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Marked } from "@earendil-works/pi-tui";
import { THOROUGH, temporaryDirectory } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { formatMarkdown, parseScript, planChanges } from "../src/index.ts";

const MARKUP = "``` | @anna ![x](https://example.com/x) <img src=x> ```` www.example.com #1 ~~~";

async function planOf(script) {
  using directory = temporaryDirectory();
  const from = join(directory.path, "old.sgs");
  writeFileSync(from, "add IP4Address old Address=10.0.0.1\n");
  return (await planChanges(undefined, parseScript(script), { from })).plan;
}

/** The kinds of all tokens, and the text outside code. */
function parse(markdown) {
  const [kinds, prose, parser] = [new Set(), [], new Marked()];
  void parser.walkTokens(parser.lexer(markdown), ({ type, text }) => {
    kinds.add(type);
    if (type === "text") prose.push(text);
  });
  return { kinds: [...kinds].sort(), prose: prose.join("\n") };
}

test("names, comments and errors stay text", async () => {
  const plan = await planOf(`add IP4Group "${MARKUP.replaceAll("/", "")}" Members=gone Comments="${MARKUP}"`);
  const failure = `${MARKUP}\n\`\`\`\n# @anna\r\`\`\`\`\`\n<b>`;
  const markdown = formatMarkdown([
    { name: MARKUP, plan, warnings: [failure] },
    { name: `\`a\n\n# @anna`, failure },
  ]);
  const { kinds, prose } = parse(markdown);
  expect(kinds.filter((kind) => kind !== "strong")).toEqual([
    "code",
    "codespan",
    "heading",
    "paragraph",
    "space",
    "text",
  ]);
  expect(prose).not.toMatch(/anna|example|img|#/);
  expect(prose).toMatch(/Traffic.*Changes/s);
  expect(markdown).toContain(MARKUP);
});

test.each(THOROUGH ? [1, 40, 2000] : [1, 40])(
  "the plans of %i firewalls fit a comment, and say what was cut",
  async (count) => {
    const lines = Array.from(
      { length: 300 },
      (_, at) => `add IP4Address n${at} Address=10.0.0.2 Comments="${"`".repeat(at * 4)}"`,
    );
    const plan = await planOf(lines.join("\n"));
    const own = count > 100 ? { ...plan, changes: plan.changes.slice(0, 2) } : plan;
    const outcomes = Array.from({ length: count }, (_, at) => ({
      name: `fw${at}`,
      plan: own,
      warnings: [`own ${at}`],
    }));
    const markdown = formatMarkdown([...outcomes, { name: "last", failure: "It is down." }]);
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown.length).toBeGreaterThan(30_000);
    expect(markdown).toContain("It is down.");
    expect(parse(markdown).prose).toMatch(count > 1 ? /\d+ more firewalls did not fit/ : /\d+ more lines did not fit/);
  },
);
