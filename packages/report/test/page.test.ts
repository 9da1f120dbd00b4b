import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findProgram, lacks, runProcess, temporaryDirectory } from "@pi-clavister/test-kit";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import { toHtml } from "../src/index.ts";
import { HOSTILE, reviewOffice } from "./office.ts";

const VERSION = {
  number: 4,
  time: "2027-01-02T09:30:00.000Z",
  by: "kim",
  message: HOSTILE,
  how: "deploy",
  edits: Array.from({ length: 9 }, (_, at) => `+ IP4Address folded${at}`),
  traffic: ["opens internet → shop tcp/443"],
};

describe.skipIf(lacks("chromium", "pdftotext"))("in a browser", () => {
  let browser;
  let folder;
  beforeAll(async () => {
    const directory = temporaryDirectory();
    folder = directory.path;
    const review = await reviewOffice(folder);
    review.changes = { since: null, recordedFrom: VERSION.time, versions: [VERSION] };
    const copies = Array.from({ length: 250 }, (_, at) => ({
      ...review.rules[0],
      index: `${20 + at}`,
      name: `copy${at}`,
    }));
    writeFileSync(join(folder, "one.html"), toHtml([{ name: "hq", review }]));
    writeFileSync(
      join(folder, "long.html"),
      toHtml([{ name: "hq", review: { ...review, rules: [...review.rules, ...copies] } }]),
    );
    writeFileSync(
      join(folder, "fleet.html"),
      toHtml([
        { name: "b07", failure: HOSTILE },
        { name: "hq", review },
      ]),
    );
    browser = await chromium.launch({ executablePath: findProgram("chromium") });
    return async () => {
      await browser.close();
      directory[Symbol.dispose]();
    };
  });

  async function open(name, options = {}) {
    const page = await browser.newPage({ offline: true, ...options });
    const events = [];
    page.on("request", (request) => request.url().endsWith(".html") || events.push(request.url()));
    page.on("console", (message) => events.push(message.text()));
    page.on("pageerror", (error) => events.push(error.message));
    await page.goto(pathToFileURL(join(folder, `${name}.html`)).href);
    return Object.assign(page, { events });
  }
  const shownRules = (page) => page.locator(".rules tbody tr:visible td:first-child b").allTextContents();

  test("a hostile comment stays text, and nothing is loaded", async () => {
    await using page = await open("one");
    expect([await page.title(), page.events]).toEqual(["Firewall review: hq", []]);
    expect(await page.getByText(HOSTILE.slice(0, -1)).count()).toBe(2);
    expect(await page.locator("img, script, svg i").count()).toBe(1);
    expect(await page.locator("svg").textContent()).toContain("<i>dmz");
    expect(await page.content()).not.toContain("\u202e");
  });

  test.each([
    ["one", 1200],
    ["one", 360],
    ["fleet", 360],
  ])("%s, %i pixels wide, has no fault of access or contrast, no dead link and no overflow", async (name, width) => {
    await using page = await open(name, { viewport: { width, height: 800 } });
    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate("axe.run()");
    expect(violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`)).toEqual([]);
    expect(passes.map(({ id }) => id)).toContain("color-contrast");
    expect(
      await page.evaluate(() => [...document.links].filter(({ hash }) => !document.querySelector(hash)).length),
    ).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  });

  test("rules are found by name, and by an address in their networks and groups", async () => {
    await using page = await open("one");
    const find = async (text) => {
      await page.getByRole("searchbox").fill(text);
      return shownRules(page);
    };
    expect(await find("NAS_")).toEqual(["nas_in"]);
    expect(await find("192.168.1.138")).toEqual([
      "lan_https",
      "lan_ping",
      "block_ssh",
      "high_to_dmz",
      "no_plain_http",
      "grouped",
    ]);
    expect(await find("192.168.1.139 tcp/80")).toEqual(["high_to_dmz", "no_plain_http"]);
    expect(await find("2001:db8:7:1::9")).toEqual(["modern"]);
    expect(await find("10.30.0.0/16")).toEqual(["partner_www"]);
    for (const held of ["192.168.7.9", "staff", "branch_vpn"]) expect(await find(held)).toEqual(["aside"]);
    expect(await find("nowhere")).toEqual([]);
    expect(await page.locator("output").textContent()).toBe("0 of 14 rules match");
  });

  test("it tells other rule sets, other ways in, and a short record from the rest", async () => {
    await using page = await open("one");
    const text = await page.locator("main").innerText();
    expect(text).toMatch(/lan_https.*The rule set spare sees only what a Goto rule sends to it.*spare\/1 aside/s);
    expect(text).toContain("from addresses that are not the internet's: carrier.");
    expect(text).toMatch(/Changes\s+1 since 2027-01-02/);
  });

  test.each([760, 960, 1200])("at %i pixels, no word of a finding is broken", async (width) => {
    await using page = await open("one", { viewport: { width, height: 800 } });
    const broken = await page.evaluate(() =>
      [...document.querySelectorAll(".findings td, .findings a")]
        .flatMap(({ childNodes }) => [...childNodes])
        .flatMap((node) =>
          [...(node.data ?? "").matchAll(/\w+/g)].flatMap(({ 0: word, index }) => {
            const range = document.createRange();
            range.setStart(node, index);
            range.setEnd(node, index + word.length);
            return range.getClientRects().length > 1 ? word : [];
          }),
        ),
    );
    expect(broken).toEqual([]);
  });

  test("the keyboard leads from a cell of the matrix to its rule, past a search", async () => {
    await using page = await open("one");
    await page.getByRole("searchbox").fill("nowhere");
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
    await page.getByLabel("Matrix of hq").focus();
    for (let presses = 0; presses < 30 && (await focused()) !== "wan to lan: 2 rules"; presses++)
      await page.keyboard.press("Tab");
    for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
    expect(await page.locator("tr:target:visible").textContent()).toContain("10 nas_in");
  });

  test("on paper it has all that is folded or far down, and no controls", async () => {
    await using page = await open("long");
    await page.pdf({ path: join(folder, "long.pdf"), format: "A4" });
    const { stdout } = await runProcess("pdftotext", [join(folder, "long.pdf"), "-"]);
    for (const text of ["folded8", "copy249", "wan → lan: nas_in", "192.168.1.138", "no claim of compliance"])
      expect(stdout).toContain(text);
    expect(stdout).not.toContain("Search by");
  });

  test("it reads without scripts", async () => {
    await using page = await open("one", { javaScriptEnabled: false });
    expect([await page.getByRole("searchbox").count(), (await shownRules(page)).length]).toEqual([0, 14]);
    expect(await page.locator(".standing .badge").allTextContents()).toEqual(["holds", "broken", "unknown"]);
  });
});
