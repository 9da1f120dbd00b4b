// Draws docs/report.png from the demo firewall's report.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { reviewFirewall } from "@pi-clavister/cos-client";
import { DEMO_CONFIGURATION, startSimulator } from "@pi-clavister/cos-simulator";
import { findProgram, repositoryRoot, temporaryDirectory } from "@pi-clavister/test-kit";
import { chromium } from "playwright-core";
import { toHtml } from "../src/index.ts";

/** The picture leaves out the long tables, so that it has the summary, the diagram and the matrix. */
const SHORTER = `nav, details:nth-of-type(n + 2), .part:has(.interfaces), section:is(:nth-of-type(3), :nth-of-type(n + 5)) { display: none }`;

const directory = temporaryDirectory();
const simulator = await startSimulator({ configuration: DEMO_CONFIGURATION });
const browser = await chromium.launch({ executablePath: findProgram("chromium") });
try {
  const from = join(directory.path, "config.bak");
  writeFileSync(from, simulator.committedXml);
  const review = await reviewFirewall(undefined, { from });
  const page = await browser.newPage({ viewport: { width: 960, height: 600 } });
  await page.setContent(toHtml([{ name: "hq", review: { ...review, from: "config.bak" } }]));
  await page.screenshot({ path: join(repositoryRoot, "docs/report.png"), fullPage: true, style: SHORTER });
} finally {
  await browser.close();
  await simulator.close();
  directory[Symbol.dispose]();
}
