// released/second is a home that the second release, commit 24d6416, wrote. Never regenerate it. Only the names of the
// user, the computer and the home folder were replaced.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join, relative } from "node:path";
import { startPair, startSimulator } from "@pi-clavister/cos-simulator";
import { CLI, runProcess, temporaryDirectory } from "@pi-clavister/test-kit";

export const RELEASED = join(import.meta.dirname, "released/second");
export const OLD_KEY = "daRqmxLq8hg7Dz2a6rZFFcQC9Zu3emtw";

/** What that release did to the default firewall after a backup: a typed commit, an apply and a deploy. */
const COMMITS = [
  ['add IP4Address printer Address=192.168.1.40 Comments="Våning 2"'],
  ["set IP4Address web_server Address=192.0.2.11"],
  readFileSync(join(RELEASED, "shop.sgs"), "utf8").replace("{{random:site_b}}", OLD_KEY).trim().split("\n"),
];

export const releasedJson = (path) => JSON.parse(readFileSync(join(RELEASED, path), "utf8"));

/** A server of today has another port and key than the one that the release knew. */
const standIn = ({ port, hostKeySha256 }, server) => [
  [new RegExp(`(?<=[ _:])${port}\\b`, "g"), String(server.port)],
  [hostKeySha256[0], server.fingerprints[0]],
];

function copyHome(path, replacements) {
  const replace = (text) => replacements.reduce((result, [from, to]) => result.replaceAll(from, to), text);
  for (const entry of readdirSync(RELEASED, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const source = join(entry.parentPath, entry.name);
    const copy = join(path, replace(relative(RELEASED, source)));
    mkdirSync(dirname(copy), { recursive: true });
    if (/\.jsonl?$/.test(source)) writeFileSync(copy, replace(readFileSync(source, "utf8")));
    else cpSync(source, copy);
  }
}

/** That home, with its firewalls as the release left them. `gate` is an sshd to stand for the bastion of `branch`. */
export async function startUpgradedHome(gate) {
  const directory = temporaryDirectory();
  const { path } = directory;
  const options = { reconfigureMs: 10 };
  const [main, branch, pair] = await Promise.all([
    startSimulator(options),
    startSimulator(options),
    startPair(options),
  ]);
  for (const edits of COMMITS) main.console([...edits, "activate", "commit"]);
  pair.master.console(["add IP4Address dns Address=192.0.2.53", "activate", "commit"]);

  const settingsOf = (name) => releasedJson(`.pi/agent/clavister.d/${name}.json`);
  copyHome(path, [
    ["/home/netops", path],
    // The deploy that was killed ran on this computer, under an id that no process has.
    [/"pid":\d+,"computer":"laptop"/g, `"pid":${2 ** 30},"computer":"${hostname()}"`],
    ...standIn(releasedJson(".pi/agent/clavister.json"), main),
    ...standIn(settingsOf("hq-a"), pair.master),
    ...standIn(settingsOf("hq-b"), pair.slave),
    ...standIn(settingsOf("branch"), branch),
    ...(gate ? [...standIn(settingsOf("branch").jump[0], gate), ['"netops"', `"${gate.username}"`]] : []),
  ]);
  if (gate) cpSync(gate.clientKeyPath, join(path, ".ssh/gate"));

  const env = {
    PATH: process.env.PATH,
    HOME: path,
    TMPDIR: path,
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    CLAVISTER_KEYCHAIN: "off",
    FIREWALL_PASSWORD: main.admin.password,
  };
  const cli = (...args) => runProcess(process.execPath, [CLI, ...args], { cwd: path, env });
  return {
    path,
    env,
    main,
    branch,
    pair,
    cli,
    json: async (...args) => (await cli(...args, "--json")).stdout.trim().split("\n").map(JSON.parse),
    async [Symbol.asyncDispose]() {
      await Promise.all([main, branch, pair].map((each) => each.close()));
      directory[Symbol.dispose]();
    },
  };
}
