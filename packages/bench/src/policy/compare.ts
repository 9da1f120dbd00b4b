import { strictEqual } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareConfigurations, exportScript, readConfiguration } from "@pi-clavister/cos-model";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { timeCli } from "../cli-process.ts";
import { median, round, table, timed } from "../figures.ts";
import { generateRules } from "./rules.ts";
import { toXml } from "./xml.ts";

const CHANGES = 300;
const SAMPLES = 7;
/** With their addresses and services, these make about 10,000 objects and 62 MB. */
const RULES = { small: 3325, huge: 251_000 };

/** A configuration, and a copy in which rules all through it are changed, removed and added. */
function beforeAndAfter(rules: number): [before: string, after: string] {
  const before = toXml(generateRules(rules));
  const lines = before.split("\n");
  const first = lines.findIndex((line) => line.includes("<IPPolicy"));
  for (let change = 0; change < CHANGES; change++) {
    const at = first + change * Math.floor(rules / CHANGES);
    const line = lines[at] ?? "";
    const edits = [
      line.replace(" />", ' Comments="changed" />'),
      "",
      `${line}\n${line.replace('Name="', 'Name="new_')}`,
    ];
    lines[at] = edits[change % edits.length] ?? "";
  }
  return [before, lines.join("\n")];
}

/** The first run, before the code is warm, and the median. */
async function inProcess(before: string, after: string): Promise<string> {
  const times: number[] = [];
  while (times.length < SAMPLES) {
    const { ms, result } = await timed(() =>
      compareConfigurations(readConfiguration(before), readConfiguration(after)),
    );
    strictEqual(result.length, CHANGES);
    times.push(ms);
  }
  return `${round(median(times))} ms (first: ${round(times[0] ?? 0)} ms)`;
}

async function wholeProcess(): Promise<string[]> {
  const directory = temporaryDirectory();
  try {
    const texts = beforeAndAfter(RULES.huge);
    const paths = texts.map((text, at) => {
      const path = join(directory.path, `${at}.xml`);
      writeFileSync(path, text);
      return path;
    });
    const { cells, stdout } = await timeCli(["diff", ...paths, "--json"], { code: 1 });
    strictEqual((JSON.parse(stdout) as { changes: unknown[] }).changes.length, CHANGES);
    return [`\`diff\` of two ${round(texts[0].length / 1e6)} MB files, whole process`, ...cells];
  } finally {
    directory[Symbol.dispose]();
  }
}

export async function benchCompare(): Promise<string> {
  const [before, after] = beforeAndAfter(RULES.small);
  const asScript = (xml: string): string => exportScript(readConfiguration(xml));
  const objects = (before.split("/>").length - 1).toLocaleString("en");
  return table(
    [`With ${CHANGES} changes`, "Time", "Peak memory"],
    [
      [`Reading and comparing ${objects} objects, as XML`, await inProcess(before, after), ""],
      ["The same, as scripts", await inProcess(asScript(before), asScript(after)), ""],
      await wholeProcess(),
    ],
  );
}
