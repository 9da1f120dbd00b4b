import { mkdirSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { lacks, temporaryDirectory } from "@pi-clavister/test-kit";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { OpenSsh } from "../src/index.ts";

let home: string;
beforeEach(() => {
  const directory = temporaryDirectory();
  home = directory.path;
  vi.stubEnv("HOME", home);
  return () => {
    vi.unstubAllEnvs();
    directory[Symbol.dispose]();
  };
});

function withFiles(files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, ".ssh", name)), { recursive: true });
    writeFileSync(join(home, ".ssh", name), text, { mode: 0o600 });
  }
  return new OpenSsh({ configFile: join(home, ".ssh/config") });
}

test("the default config is in the account's home, where ssh looks, and not in HOME", () => {
  expect(new OpenSsh().configFile).toBe(join(userInfo().homedir, ".ssh/config"));
});

test("an Include cycle ends, and Match blocks are not credited to the Host before them", () => {
  const ssh = withFiles({
    config: "Include other\nHost a\nUser me\nMatch user x\nPort 1",
    other: "Include config other\nHost b\nUser you",
  });
  expect(ssh.aliases()).toEqual([
    { name: "b", address: "you@b:22" },
    { name: "a", address: "me@a:22" },
  ]);
});

test("a config file that is named but missing is an error", () => {
  expect(() => new OpenSsh({ configFile: join(home, "none") }).aliases()).toThrow("does not exist");
});

describe.skipIf(lacks("ssh"))("resolving", () => {
  test("the listing agrees with ssh -G", async () => {
    const ssh = withFiles({
      config: [
        'Include conf.d/*.conf "with space" ~/.ssh/tilde missing',
        'Host=web "db"  # two names',
        "\tHostName = %h.Example.com",
        "Host db\r",
        "  Port=2222\r",
        "  Include nested",
        "  ProxyJump web",
        "Host six",
        "  hostname 2001:db8::1",
        "  ProxyJump none",
        "Host * !web w?b*",
        '  User "ops"',
        "Match all",
        "  Port 2200",
      ].join("\n"),
      "conf.d/2.conf": "Host first\nPort 2\n",
      "conf.d/1.conf": "Host first\nPort 1\n",
      "conf.d/.hidden.conf": "Host hidden\n",
      "with space": "Host spaced\n",
      tilde: "Host tilde\nPort 3\n",
      nested: "User nested\nHost web\nUser never\n",
    });
    const aliases = ssh.aliases();
    expect(aliases.map(({ name }) => name)).toEqual(["first", "spaced", "tilde", "web", "db", "six"]);
    expect(aliases[4]).toEqual({ name: "db", address: "nested@db.example.com:2222", proxyJump: "web" });
    for (const alias of aliases) {
      const { name, address, via } = await ssh.resolve(alias.name);
      expect(alias).toEqual({ name, address, proxyJump: via });
    }
  });

  test.each([
    [" deploy@web:2222\n", "deploy@web:2222"],
    ["me@corp.example@web", "me@corp.example@web:22"],
    ["CORP\\me@web", "CORP\\me@web:22"],
    ["me@[2001:db8::1]:23", "me@[2001:db8::1]:23"],
    ["me@2001:db8::1", "me@[2001:db8::1]:22"],
  ])("%j is %s", async (host, address) => {
    expect((await withFiles({ config: "" }).resolve(host)).address).toBe(address);
  });

  test.each(["", "-V", "me@-V", "-l@web", "@web", "web:0", "web:65536", "web:", "a b", "a;b", "$(a)@web", "ssh://web"])(
    "%j is refused",
    async (host) => {
      await expect(withFiles({ config: "" }).resolve(host)).rejects.toThrow("[user@]host[:port]");
    },
  );

  test("a broken config gives ssh's reason", async () => {
    await expect(withFiles({ config: "Nonsense yes" }).resolve("web")).rejects.toThrow("Bad configuration option");
  });
});
