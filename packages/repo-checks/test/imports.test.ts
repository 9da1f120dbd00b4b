import { describe, expect, test } from "vitest";
import { find, PACKAGES, read } from "./workspace.ts";

const PI = ["@earendil-works/pi-coding-agent", "@earendil-works/pi-tui"];
const ours = (...names) => names.map((name) => `@pi-clavister/${name}`);

/** What each shipped package's source may import. `node` stands for Node's own modules. */
const MAY_IMPORT = {
  "cos-cli-framing": [],
  redaction: [],
  config: ["node", "zod", "jsonc-parser", "@napi-rs/keyring"],
  "ssh-transport": ["node", "ssh2"],
  "cos-client": ["node", "diff", "p-limit", ...ours("config", "cos-cli-framing", "redaction", "ssh-transport")],
  // Never the framing package, so that one mistake cannot sit on both sides of a test.
  "cos-simulator": ["node", "ssh2"],
  openssh: ["node"],
  "pi-kit": ["node", ...PI],
  "pi-extension": ["node", "typebox", ...PI, ...ours("config", "cos-client", "pi-kit", "redaction")],
  "pi-ssh": ["node", "typebox", ...PI, ...ours("openssh", "pi-kit", "redaction")],
  cli: ["node", "commander", ...ours("config", "cos-client")],
};

function importsOf(folder) {
  const names = find(`${folder}/src/**/*.ts`).flatMap((file) =>
    [...read(file).matchAll(/\b(?:from |import ?\(?)"([^"\s]+)"/g)].flatMap(([, specifier]) => {
      if (specifier.startsWith("node:")) return "node";
      if (!specifier.startsWith(".")) return /^(?:@[^/]+\/)?[^/]+/.exec(specifier)[0];
      const { pathname } = new URL(specifier, `file:///${file}`);
      return pathname.startsWith(`/${folder}/`) ? [] : pathname;
    }),
  );
  return [...new Set(names)].sort();
}

describe.each(PACKAGES.filter(({ manifest }) => !manifest.private))("$shortName", ({ folder, shortName, manifest }) => {
  test("imports only what it may, and declares exactly that", () => {
    const imported = importsOf(folder);
    expect(imported.filter((name) => !MAY_IMPORT[shortName].includes(name))).toEqual([]);
    const declared = Object.keys({
      ...manifest.dependencies,
      ...manifest.optionalDependencies,
      ...manifest.peerDependencies,
    });
    expect(declared.sort()).toEqual(imported.filter((name) => name !== "node"));
  });

  test("pins what it runs on, because an install from git reads no lock file", () => {
    const outside = Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies }).filter(
      ([name]) => !name.startsWith("@pi-clavister/"),
    );
    expect(outside.filter(([, range]) => !/^\d+\.\d+\.\d+$/.test(range))).toEqual([]);
  });
});

test("the framing package uses no clock, timer or Node global", () => {
  const impure =
    /\b(?:set(?:Timeout|Interval|Immediate)|queueMicrotask|Date|performance|process|Buffer|Math\.random)\b[.(]/;
  expect(find("packages/cos-cli-framing/src/**/*.ts").filter((file) => impure.test(read(file)))).toEqual([]);
});
