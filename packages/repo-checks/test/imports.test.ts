import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { find, PACKAGES, read } from "./workspace.ts";

const PI = ["@earendil-works/pi-coding-agent", "@earendil-works/pi-tui"];
const ours = (...names) => names.map((name) => `@pi-clavister/${name}`);

/** What each shipped package's source may import. `node` stands for Node's own modules. */
const MAY_IMPORT = {
  "cos-cli-framing": [],
  redaction: ours("cos-cli-framing"),
  "cos-log": [],
  "cos-model": ["node", "sax", "ipaddr.js", "fastest-levenshtein", ...ours("cos-cli-framing", "cos-log")],
  "private-files": ["node"],
  config: ["node", "zod", "jsonc-parser", "csv-parse", "@napi-rs/keyring", ...ours("private-files")],
  "ssh-transport": ["node", "ssh2"],
  "cos-session": ["node", ...ours("cos-cli-framing", "ssh-transport")],
  "cos-client": [
    "node",
    "p-limit",
    ...ours(
      "config",
      "cos-cli-framing",
      "cos-log",
      "cos-model",
      "cos-session",
      "private-files",
      "redaction",
      "ssh-transport",
    ),
  ],
  report: ["node", "@dagrejs/dagre", "csv-stringify", "hono", ...ours("cos-client")],
  subcommands: ["node", "p-limit", ...ours("config", "cos-client", "private-files", "report")],
  // Never the framing package, so that one mistake cannot sit on both sides of a test.
  "cos-simulator": ["node", "ssh2"],
  openssh: ["node"],
  "pi-kit": ["node", ...PI, ...ours("private-files")],
  // The login wizard, the footer and the call header are Pi's own, and use the libraries directly.
  "pi-extension": ["node", "unbash", ...PI, ...ours("config", "cos-client", "pi-kit", "redaction", "subcommands")],
  "pi-ssh": ["node", "typebox", ...PI, ...ours("openssh", "pi-kit", "redaction")],
  cli: ["node", ...ours("mcp", "subcommands")],
  mcp: ["@modelcontextprotocol/server", "p-limit", ...ours("subcommands")],
};

const specifiersIn = (file) => [...read(file).matchAll(/\b(?:from |import ?\(?)"([^"\s]+)"/g)].map(([, name]) => name);

function importsOf(folder) {
  const names = find(`${folder}/src/**/*.ts`).flatMap((file) =>
    specifiersIn(file).flatMap((specifier) => {
      if (specifier.startsWith("node:")) return "node";
      if (!specifier.startsWith(".")) return /^(?:@[^/]+\/)?[^/]+/.exec(specifier)[0];
      const { pathname } = new URL(specifier, `file:///${file}`);
      return pathname.startsWith(`/${folder}/`) ? [] : pathname;
    }),
  );
  return [...new Set(names)].sort();
}

function circlesIn(folder) {
  const circles = [];
  const done = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (path.includes(file) || done.has(file)) return;
    for (const specifier of specifiersIn(file).filter((each) => each.startsWith("."))) {
      visit(join(dirname(file), specifier), [...path, file]);
    }
    done.add(file);
  };
  for (const file of find(`${folder}/src/**/*.ts`)) visit(file, []);
  return circles;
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

  test("has no circle of imports, not even of types", () => {
    expect(circlesIn(folder)).toEqual([]);
  });

  test("pins what it runs on, because an install from git reads no lock file", () => {
    const outside = Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies }).filter(
      ([name]) => !name.startsWith("@pi-clavister/"),
    );
    expect(outside.filter(([, range]) => !/^\d+\.\d+\.\d+$/.test(range))).toEqual([]);
  });
});

test.each([
  ["cos-client", "safety connection history reading commit change operate text"],
  ["cos-model", "sets schema tree read compare policy plan intents"],
])("in %s, a folder imports only from those before it", (name, order) => {
  const rank = (file) => order.split(" ").indexOf(file.split("/")[3]);
  const upwards = find(`packages/${name}/src/*/**/*.ts`).flatMap((file) =>
    specifiersIn(file)
      .filter((specifier) => specifier.startsWith("."))
      .map((specifier) => join(dirname(file), specifier))
      .filter((target) => rank(file) < 0 || rank(target) > rank(file))
      .map((target) => `${file} > ${target}`),
  );
  expect(upwards).toEqual([]);
});

test("the framing and the model use no clock, timer or Node global", () => {
  const impure =
    /\b(?:set(?:Timeout|Interval|Immediate)|queueMicrotask|Date|performance|process|Buffer|Math\.random)\b[.(]/;
  expect(find("packages/{cos-cli-framing,cos-model}/src/**/*.ts").filter((file) => impure.test(read(file)))).toEqual(
    [],
  );
});

test("the model takes from Node only the reader of certificates", () => {
  const imports = find("packages/cos-model/src/**/*.ts").flatMap((file) => read(file).match(/.*"node:.*/g) ?? []);
  expect(imports).toEqual(['import { X509Certificate } from "node:crypto";']);
});

test("the session touches no file, and no library names a command of Pi", () => {
  expect(find("packages/cos-session/src/**/*.ts").filter((file) => /"node:(?:fs|path|os)/.test(read(file)))).toEqual(
    [],
  );
  const libraries = find("packages/{cos-client,cos-session,ssh-transport}/src/**/*.ts");
  expect(libraries.filter((file) => /\/clavister |slashCommand/.test(read(file)))).toEqual([]);
});
