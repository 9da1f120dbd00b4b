import { equal } from "node:assert";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findProgram, temporaryDirectory } from "@pi-clavister/test-kit";
import { chromium } from "playwright-core";
import { timeCli } from "../cli-process.ts";
import { round, table, timed } from "../figures.ts";
import { generateRules, type Range, type Rule } from "./rules.ts";
import { toXml } from "./xml.ts";

const RULES = 10_000;
const VLANS = 50;

/** Moves a network into one of the first /16s. One that is wider stays, and spans them all. */
function intoVlans([low, high]: Range): Range {
  const second = (low >>> 16) & 255;
  const by = ((second % VLANS) - second) * 2 ** 16;
  return [low + by, high + by];
}

async function timeOpening(path: string): Promise<string> {
  const executablePath = findProgram("chromium");
  if (!executablePath) return "no chromium";
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({ offline: true });
    const { ms } = await timed(async () => {
      await page.goto(pathToFileURL(path).href);
      await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))");
    });
    equal(await page.locator(".rules tbody tr").count(), RULES);
    return `${round(ms)} ms`;
  } finally {
    await browser.close();
  }
}

/** Throws unless the page has every rule, and a whole matrix. */
export async function benchReport(): Promise<string> {
  const directory = temporaryDirectory();
  const [from, out] = [join(directory.path, "policy.xml"), join(directory.path, "review.html")];
  const rules = generateRules(RULES).map(
    ([source, destination, ...rest]): Rule => [intoVlans(source), intoVlans(destination), ...rest],
  );
  writeFileSync(from, toXml(rules, { vlans: VLANS, depth: 2 }));
  try {
    const { cells } = await timeCli(["report", "--from", from, "--out", out], { samples: 3 });
    equal(readFileSync(out, "utf8").includes("not complete"), false);
    return table(
      ["Work", "Written in", "Memory", "Size", "Opens in"],
      [
        [
          "`report`, 10,000 rules on 50 interfaces",
          ...cells,
          `${round(statSync(out).size / 1e6)} MB`,
          await timeOpening(out),
        ],
      ],
    );
  } finally {
    directory[Symbol.dispose]();
  }
}
