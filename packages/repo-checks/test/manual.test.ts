import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lacks, repositoryRoot } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { FIREWALLS, openSite } from "./manual-site.ts";
import { find, read } from "./workspace.ts";

const MOST_WORDS = 18_200;
const TIME = /\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\dZ)?|yesterday \d\d:\d\d/g;

/** Each page's commands with the lines shown below them, for each site that the page uses. */
const SESSIONS = find("{README.md,docs/*.md}").flatMap((page) => {
  const blocks = [...read(page).matchAll(/^```console(?: (\w+))?\n(.*?)^```/gms)];
  return Object.entries(Object.groupBy(blocks, ([, site]) => site ?? "demo")).map(([site, ofSite]) => ({
    page,
    site,
    steps: ofSite
      .flatMap(([, , text]) => text.split(/^\$ /m).slice(1))
      .map((step) => step.trimEnd().split("\n"))
      .map(([command, ...shown]) => ({ command, shown })),
  }));
});

const plain = (line) => line.replace(TIME, "<time>").replace(/\s+/g, " ").trim();
const patternOf = (shown) =>
  new RegExp(
    `^${plain(shown)
      .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
      .replaceAll("…", ".*")}$`,
  );

/** The lines shown that were not printed, in that order. */
function notPrinted(shown, printed) {
  let from = 0;
  return shown.filter((line) => {
    const at = printed.findIndex((each, index) => index >= from && patternOf(line).test(plain(each)));
    from = Math.max(from, at + 1);
    return at < 0;
  });
}

test("an example with a changed line, or lines in another order, is caught", () => {
  const printed = ["a 2027-01-02 09:30 (1)", "b", "c d"];
  expect(notPrinted(["a 2030-12-31 23:59 (1)", "c…"], printed)).toEqual([]);
  expect(notPrinted(["a … (2)", "c d", "b"], printed)).toEqual(["a … (2)", "b"]);
});

test.skipIf(lacks("script")).concurrent.for(SESSIONS)(
  "the examples in $page are real runs on the site $site",
  async ({ site: name, steps }, { expect }) => {
    await using site = await openSite(FIREWALLS[name]);
    for (const { command, shown } of steps) {
      if (command.startsWith("cat ")) {
        writeFileSync(join(site.home, command.slice("cat ".length)), `${shown.join("\n")}\n`);
        continue;
      }
      const { code, lines } = await site.run(command, { onTerminal: shown.some((line) => line.includes("[y/N]")) });
      const run = `$ ${command}\n${lines.join("\n")}`;
      expect.soft(notPrinted(shown, lines), run).toEqual([]);
      if (shown.length === 0) expect(code, run).toBe(0);
    }
  },
);

test.skipIf(lacks("git"))("the recipes work as they are printed", async () => {
  const [nightly, review, deploy, nagios, prometheus] = [
    ...read("docs/recipes.md").matchAll(/^```sh\n(.*?)^```/gms),
  ].map(([, script]) => script);
  await using site = await openSite({ hq: FIREWALLS.demo.default });
  const { hq } = site.simulators;
  const file = (name) => readFileSync(join(site.home, name), "utf8");
  async function output(script, expectedCode = 0) {
    const { code, lines } = await site.run(script);
    expect(code, lines.join("\n")).toBe(expectedCode);
    return lines.join("\n");
  }
  await output(`git init -q; git config user.name Test; git config user.email test@example.com
    clavister backup --all; clavister audit --all --json > baseline.json || true`);

  expect(await output(nightly)).toBe("");
  hq.console(["add IP4Address forgotten Address=192.0.2.77", "activate", "commit"]);
  expect(await output(nightly)).toMatch(/\+ IP4Address forgotten.*unused \(1\)/s);
  expect(await output("git show")).toContain("+add IP4Address forgotten");

  await output(`git update-ref refs/remotes/origin/main HEAD
    sed -i s/Address=192.168.1.30/Address=192.168.1.31/ firewalls/hq.sgs; git commit -qam "Move the server"
    echo "allow 198.51.100.9 203.0.113.2 tcp/8443 => 192.168.1.30:443" > hq.flows`);
  await output(review, 3);
  expect(file("comment.md")).toContain("now nas 192.168.1.31:443");
  expect(await output(deploy)).toContain("Committed from a new login: 1 change");

  expect(await output(nagios)).toMatch(/^\S* ?OK/);
  await output(prometheus);
  expect(file("clavister.prom")).toMatch(/^clavister_\w+\{firewall="hq"\} 0$/m);
});

test("links lead to files and headings that exist", () => {
  const anchorsIn = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = find("{*.md,docs/*.md,{packages,apps}/*/*.md}").flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(repositoryRoot, target)) || (anchor && !anchorsIn(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the manual stays short", () => {
  expect(find("docs/*.md").flatMap((page) => read(page).match(/\S+/g)).length).toBeLessThanOrEqual(MOST_WORDS);
});
