import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  lacks,
  repositoryRoot,
  runProcess,
  startSshd,
  temporaryDirectory,
  writeSshConfig,
} from "@pi-clavister/test-kit";
import { publint } from "publint";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { find, PACKAGES, read, startUser, succeed } from "./workspace.ts";

vi.setConfig({ testTimeout: 600_000, hookTimeout: 600_000 });

const SHIPPED = PACKAGES.filter(({ manifest }) => !manifest.private);
const LIBRARIES = SHIPPED.filter(({ folder }) => folder.startsWith("packages/"));
const EXAMPLES = find("{README.md,docs/*.md,{packages,apps}/*/README.md}").flatMap((page) =>
  [...read(page).matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => ({
    name: `${page.replace(/\W/g, "-")}-${index}.ts`,
    code,
  })),
);

const tarballs = {};
beforeAll(async () => {
  const directory = temporaryDirectory();
  for (const { folder, shortName, manifest } of SHIPPED) {
    await succeed(
      runProcess("pnpm", ["pack", "--pack-destination", directory.path], { cwd: join(repositoryRoot, folder) }),
    );
    tarballs[shortName] = join(directory.path, `pi-clavister-${shortName}-${manifest.version}.tgz`);
  }
  return () => directory[Symbol.dispose]();
});

async function install(user, ...names) {
  writeFileSync(join(user.home.path, "package.json"), '{ "type": "module" }');
  await user.run("npm", "install", "--ignore-scripts", ...names.map((name) => tarballs[name]));
}

test.each(SHIPPED)("$shortName passes publint", async ({ shortName }) => {
  const tarball = new Uint8Array(readFileSync(tarballs[shortName])).buffer;
  const { messages } = await publint({ pack: { tarball }, level: "warning" });
  // The apps bundle other people's packages, whose layout is not ours to fix.
  expect(messages.filter(({ args }) => !args.actualFilePath?.startsWith("/node_modules/"))).toEqual([]);
});

test("the framing package installs with no dependency", async () => {
  await using user = await startUser();
  await install(user, "cos-cli-framing");
  expect(
    readdirSync(join(user.home.path, "node_modules"), { recursive: true }).filter((path) =>
      path.endsWith("/package.json"),
    ),
  ).toEqual(["@pi-clavister/cos-cli-framing/package.json"]);
});

test("the CLI works on its own", async () => {
  await using user = await startUser();
  await install(user, "cli");
  await user.useCli("node_modules/.bin/clavister");
});

describe.skipIf(lacks("ssh", "sshd", "tmux"))("outside the checkout", () => {
  test("both extensions work on their own", async () => {
    await using user = await startUser();
    for (const name of ["pi-extension", "pi-ssh"])
      await user.pi(["install", `npm:@pi-clavister/${name}@file:${tarballs[name]}`]);
    expect(await user.readFirewall()).toEqual(["clavister_command", "ssh_run"]);
    await user.useSlashCommands();
    expect(await user.runOnServer()).toMatch(/^42$/m);
  });

  test("every library loads in plain Node with its types, and every example in the docs runs", async () => {
    await using sshd = await startSshd();
    await using user = await startUser({ authorizedKeys: [readFileSync(`${sshd.clientKeyPath}.pub`, "utf8").trim()] });
    const { home, simulator } = user;
    await install(user, ...LIBRARIES.map(({ shortName }) => shortName));
    Object.assign(home.env, {
      FIREWALL_HOST: simulator.host,
      FIREWALL_PORT: String(simulator.port),
      FIREWALL_USER: simulator.admin.username,
      FIREWALL_FINGERPRINT: simulator.fingerprints[0],
      FIREWALL_SSH_CONFIG: writeSshConfig(home.path, sshd, simulator.port, [
        `User ${simulator.admin.username}`,
        "StrictHostKeyChecking accept-new",
      ]),
      SERVER_SSH_CONFIG: writeSshConfig(sshd.directory, sshd, sshd.port),
    });

    const everyLibrary = LIBRARIES.map(
      ({ manifest }) => `console.log(Object.keys(await import("${manifest.name}")));`,
    ).join("\n");
    const programs = [...EXAMPLES, { name: "every-library.ts", code: `${everyLibrary}\nexport {};` }];
    for (const { name, code } of programs) writeFileSync(join(home.path, name), code);
    // pi-kit's peers, which Pi supplies to an extension, and Node's types.
    for (const scope of ["@earendil-works", "@types/node"]) {
      mkdirSync(join(home.path, "node_modules", scope, ".."), { recursive: true });
      symlinkSync(join(repositoryRoot, "node_modules", scope), join(home.path, "node_modules", scope));
    }

    const tsc = [
      join(repositoryRoot, "node_modules/.bin/tsc"),
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "esnext",
      "--types",
      "node",
    ];
    await user.run(...tsc, ...EXAMPLES.map(({ name }) => name));
    // Pi's own declarations do not pass a strict check, so this run leaves declarations unchecked.
    await user.run(...tsc, "--skipLibCheck", "every-library.ts");
    const printed = {};
    for (const { name } of programs) printed[name] = (await user.run(process.execPath, name)).stdout;
    expect(printed["packages-cos-session-README-md-1.ts"]).toMatch(/^Uptime.*userauth/s);
    expect(Object.keys(printed).filter((name) => printed[name] === "")).toEqual([]);
  });
});
