import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import {
  lacks,
  openPiTerminal,
  repositoryRoot,
  runProcess,
  temporaryDirectory,
  waitUntil,
} from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { read, snapshotRepository, startUser, succeed } from "./workspace.ts";

test("the demo runs commands on its own simulator, never on the user's firewall", async () => {
  await using user = await startUser();
  user.home.env.CLAVISTER_CONFIG = user.settingsPath;
  expect((await user.run(process.execPath, join(repositoryRoot, "scripts/demo.ts"))).stdout).toMatch(
    /Denied.*Committed.*opens internet.*Committed.*closes internet/s,
  );
  expect(user.simulator.loginAttempts).toBe(0);
});

test.skipIf(lacks("tmux"))("the demo's notice is a tour that works as it is written, at 60 columns", async () => {
  await using user = await startUser();
  const launcher = join(repositoryRoot, "scripts/demo.ts");
  await using pi = await openPiTerminal(user.home, { args: [], launcher, columns: 60, rows: 120 });
  const notice = await pi.waitFor(/Undo .*wait 2 s/s);
  const [ask, change, undo] = [...notice.matchAll(/^ \d \w+ +(\/clavister .*)/gm)].map(([, line]) => `${line} `);
  const enter = (line) => {
    pi.paste(line);
    pi.press("Enter");
  };
  enter(ask);
  await pi.waitFor("Every packet is denied");
  for (const [line, effect, ending] of [
    [change, "opens", "2 added"],
    [undo, "closes", "2 removed"],
  ]) {
    enter(line);
    await pi.waitFor(new RegExp(`${effect} internet → .*→ Cancel`, "s"));
    pi.press("Down", "Enter");
    await pi.waitFor(`Committed from a new login: 2 changes (${ending})`);
  }
  expect(user.simulator.loginAttempts).toBe(0);
});

test("a clone that is not set up says so, and does not stop Pi", async () => {
  await using user = await startUser();
  const clone = join(user.home.path, "clone");
  snapshotRepository(clone);
  expect((await user.pi(["-e", clone, "-p", "/clavister status"])).stderr).toContain(
    `Run "npm start" once in ${clone},`,
  );
});

test("killing npm stops the clavister command that it started", async () => {
  await using user = await startUser({ intercept: (line) => line === "hang" });
  const npm = spawn("npm", ["run", "-s", "clavister", "--", "run", "hang", "--timeout-ms", "50000"], {
    cwd: repositoryRoot,
    env: user.home.env,
  });
  const stderr = text(npm.stderr);
  await waitUntil(() => user.simulator.commands.some(({ line }) => line === "hang"));
  npm.kill();
  expect(await stderr).toContain("outcome unknown (cancelled)");
});

test("with an old Node and no micromamba, the set-up says what to install", async () => {
  using directory = temporaryDirectory();
  snapshotRepository(directory.path);
  const oldNode = "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'22.18.0'})";
  const result = await runProcess(process.execPath, ["--import", oldNode, "scripts/bootstrap.mjs", "test"], {
    cwd: directory.path,
    env: { PATH: directory.path },
  });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/needs Node 22\.19.*install micromamba/) });
});

test.skipIf(lacks("git"))("changeset version bumps a package and the ranges that point at it", async () => {
  using directory = temporaryDirectory();
  snapshotRepository(directory.path);
  writeFileSync(join(directory.path, ".changeset/test.md"), '---\n"@pi-clavister/redaction": major\n---\n\nA test.\n');
  await succeed(runProcess(join(repositoryRoot, "node_modules/.bin/changeset"), ["version"], { cwd: directory.path }));
  const manifest = (folder) => JSON.parse(readFileSync(join(directory.path, folder, "package.json"), "utf8"));
  const { version } = manifest("packages/redaction");
  expect(version).toMatch(/^[1-9]\d*\.0\.0$/);
  expect(manifest("packages/cos-client").dependencies["@pi-clavister/redaction"]).toBe(`^${version}`);
});

test("every error code has its row in the troubleshooting page", () => {
  const unions = ["cos-client/src/safety", "ssh-transport/src", "config/src"].map(
    (folder) => /type \w*ErrorCode =([^;]+);/.exec(read(`packages/${folder}/errors.ts`))[1],
  );
  const codes = [...unions.join().matchAll(/(?<!\[)"([\w-]+)"/g)].map(([, code]) => code);
  const documented = [...read("docs/troubleshooting.md").matchAll(/^\| `([\w-]+)` /gm)].map(([, code]) => code);
  expect(documented.sort()).toEqual([...new Set(codes)].sort());
});
