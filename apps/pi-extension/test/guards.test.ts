import { linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { lacks, runPi, sampled } from "@pi-clavister/test-kit";
import { describe, expect, test } from "vitest";
import { call, EXTENSION, startRig } from "./rig.ts";

const PSK = "planted-tunnel-key";
const KEY_LINE = "cGxhbnRlZCBrZXkgbGluZQ";
const FILE_PASSWORD = `planted "file" pa$$word's`;
const SHORT_PASSWORD = "tiny7";
const STAMP = "2026-01-02T03-04-05.000Z";
const BACKUP = `vault/hq/${STAMP}/config.sgs`;
const NOTES = "PSKAscii=not-ours\r\n\ttiny7 é Password: mine \n";
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const bash = (command) => ({ tool: "bash", args: { command } });
const read = (path, more) => ({ tool: "read", args: { path, ...more } });
const grep = (pattern, more) => ({ tool: "grep", args: { pattern, ...more } });

/** A home with every kind of guarded file, and settings that are broken in several ways. */
async function startGuardedRig(version) {
  const rig = await startRig();
  const { home } = rig;
  const write = (path, content) => {
    mkdirSync(dirname(join(home.path, path)), { recursive: true });
    writeFileSync(join(home.path, path), content);
  };
  const settings = (name, text) => write(`.pi/agent/clavister.d/${name}.json`, text);
  const keyAuth = { type: "privateKey", privateKeyPath: "~/my keys/fw", passphraseEnv: "KEY_PHRASE" };
  settings("hq", JSON.stringify({ backupDirectory: "../../../vault", auth: keyAuth }));
  settings("broken", '{ // "privateKeyPath": "~/notes.txt"\n "host": fw "auth": { "passwordPath": "~/pw.json"');
  settings("binary", Buffer.from([0xff, 0xfe, 0, 34]));
  settings("odd", JSON.stringify({ backupDirectory: "a\0b", auth: { passwordPath: "file:///%", passwordEnv: "(" } }));
  write(BACKUP, `# before\nadd PSK vpn PSKAscii=${PSK} Comments=${PSK}\n# after ${PSK}\n`);
  write(`vault/hq/${STAMP}/config.bak`, Buffer.from(PIXEL, "base64"));
  write("vault/hq/copy.txt", PSK);
  write("vault/readme.txt", "PSKAscii=beside the backups\n");
  write("my keys/fw", `-----BEGIN OPENSSH PRIVATE KEY-----\n${KEY_LINE}\n-----END OPENSSH PRIVATE KEY-----\n`);
  write("pw.json", JSON.stringify({ password: FILE_PASSWORD }));
  write("notes.txt", NOTES);
  symlinkSync(join(home.path, BACKUP), join(home.path, "link"));
  symlinkSync(join(home.path, "vault/hq"), join(home.path, "linked"));
  linkSync(join(home.path, "my keys/fw"), join(home.path, "hard"));
  home.env.KEY_PHRASE = SHORT_PASSWORD;
  const run = (turns, extension = EXTENSION) => {
    const tools = ["read", "edit", "grep", "bash", ...(extension.length > 0 ? ["clavister_command"] : [])];
    return runPi(home, { args: [...extension, "--tools", tools.join(), "--mode", "json", "go"], turns, version });
  };
  /** All that the model was sent, that Pi printed as events, and that it stored. */
  const everything = ({ stdout }) => {
    const sessions = readdirSync(join(home.agentDirectory, "sessions"), { recursive: true, withFileTypes: true });
    const stored = sessions
      .filter((each) => each.isFile())
      .map((each) => readFileSync(join(each.parentPath, each.name)));
    return [JSON.stringify(home.model.requests), stdout, ...stored].join("\n");
  };
  return { ...rig, write, run, everything };
}

describe.each(sampled(["current", "oldest"]))("in the %s Pi", (version) => {
  test("no usual way to read a file shows a guarded one", async () => {
    await using rig = await startGuardedRig(version);
    await rig.slash("backup");
    const folder = join(rig.home.agentDirectory, "clavister-backups/default");
    const taken = join(folder, readdirSync(folder)[0], "config.bak");
    rig.write(`forgotten/${STAMP}/config.sgs`, PSK);
    const calls = [
      read(taken),
      read(BACKUP),
      read(`~/${BACKUP}`, { offset: 2, limit: 1 }),
      read(`vault/hq/${STAMP}/config.bak`),
      read("my keys/fw", { offset: 2, limit: 1 }),
      ...["pw.json", "link", "hard", "linked/copy.txt", `forgotten/${STAMP}/config.sgs`].map((path) => read(path)),
      grep("PSK", { path: BACKUP }),
      { tool: "edit", args: { path: BACKUP, edits: [{ oldText: "# before", newText: "# changed" }] } },
      ...[
        `cat ${relative(rig.home.path, taken)}`,
        `cat notes.txt ~/${BACKUP} | head -n 5`,
        'head -c 99 "$HOME/my keys/fw"',
        "tail -n +2 ~/my\\ keys/f?",
        "/usr/bin/strings 'my keys'/*",
        "cat linked/*/config.{sgs,bak}",
        "cat l*d/*/*.sgs",
        "cd vault && cd hq; sed -n 2p */config.sgs",
        "(cd ~/vault/hq/2026*\ncat config.sgs)",
        "LC_ALL=C timeout 5 grep -A 2 -e PSK link 2>&1",
        "(cd vault); (cat link)",
        "cat {notes.txt,vault/hq/copy.txt}",
        "(grep -r PSK vault) | cut -d= -f2",
        "tr a b < link",
        "dd if=link",
        'echo "$(< pw.json)"',
        "echo `base64 hard`",
        "bash -c 'cat link'",
        "D=~/vault/hq; awk 1 $D/copy.txt",
        'for f in notes.txt vault/*/*/*; do cat "$f"; done',
        'cat "$(ls -t vault/hq/*/*.sgs | head -1)"',
        "cat $(ls -d vault/hq/2* | tail -1)/config.sgs",
        "cat vault/hq/$(ls vault/hq | head -1)/config.sgs",
        "find . -name '*.sgs' -exec cat {} +",
        "find vault -type f | xargs -n 1 head",
        'find vault -type f | while read f; do cat "$f"; done',
        "grep -rl PSK vault | xargs cat",
        "grep -rh PSK",
        "grep -r PSK vault | cut -d= -f2",
        "grep -r PSK vault > found.txt",
        "diff -rN vault .pi",
      ].map(bash),
    ];
    const run = await rig.run(calls);
    const passed = calls.filter((_, at) => !/^Blocked: .*\/diff, \/trace \w+ \/audit/.test(run.toolResults[at].text));
    expect(passed).toEqual([]);
    for (const secret of [PSK, KEY_LINE, "planted "]) expect(rig.everything(run)).not.toContain(secret);
  });

  test.skipIf(lacks("rg"))("a search from above leaves out the guarded files and keeps the rest", async () => {
    await using rig = await startGuardedRig(version);
    const run = await rig.run([
      grep("PSKAscii=[pb]|^cGxh", { context: 1, glob: "!*.jsonl" }),
      grep("PSKAscii", { path: "~/vault" }),
      bash("grep -rn -C1 PSKAscii ~/vault | sort | head -20"),
      bash("cd vault && grep -R --color=always PSKAscii; exit 1"),
      bash("rg PSKAscii vault linked/"),
    ]);
    expect(run.toolResults).toHaveLength(5);
    for (const { text } of run.toolResults) {
      expect(text).toContain("=beside the backups");
      expect(text).toMatch(/left out.*\/diff/);
    }
    for (const secret of [PSK, KEY_LINE]) expect(rig.everything(run)).not.toContain(secret);
  });

  test("a search that overflows shows nothing in its cut line or its file", async () => {
    await using rig = await startGuardedRig(version);
    rig.write("vault/hq/long.txt", `wide ${PSK} `.repeat(5000));
    rig.write("vault/hq/many.txt", `tall ${PSK}\n`.repeat(5000));
    const overflow = () => read(/Full output: (.+?)\]/.exec(JSON.stringify(rig.home.model.requests.at(-1)))[1]);
    const run = await rig.run([
      bash("grep -r tall vault"),
      overflow,
      bash("grep -r wide vault"),
      bash("grep -r wide vault; exit 1"),
    ]);
    expect(run.toolResults[1].text).toMatch(/^Blocked: .*Search more narrowly/);
    expect(rig.everything(run).includes(PSK)).toBe(false);
  });

  test.skipIf(lacks("rg"))("every other call gives what it gives without the extension", async () => {
    await using rig = await startGuardedRig(version);
    rig.write("pixel.png", Buffer.from(PIXEL, "base64"));
    const calls = [
      ...["notes.txt", "vault/readme.txt", "pixel.png", "missing", ".pi/agent/clavister.json"].map((path) =>
        read(path),
      ),
      grep("not-ours", { glob: "*.txt" }),
      ...[
        "cat notes.txt *.txt",
        `ls vault/hq; wc -c link; sha256sum ${BACKUP}; grep -c PSK link; cp link /dev/null`,
        "grep -r --include=*.txt not-ours .",
        "grep -rh --include '*.md' PSK .",
        "find . -name 'notes.*' | xargs cat",
        "grep link notes.txt; echo 'cat link' # cat link",
        "cat <<'END'\ncat link\nEND",
        "cat notes.txt | rg -I ours",
        "cat 'l*'; echo \"unclosed $(",
      ].map(bash),
    ];
    const [guarded, plain] = [await rig.run(calls), await rig.run(calls, [])];
    expect(guarded.toolResults).toHaveLength(calls.length);
    expect(guarded.toolResults).toEqual(plain.toolResults);
    expect(guarded.toolResults[0].text).toContain("tiny7 é Password: mine");
  });

  test("login secrets are masked in results, details and updates", async () => {
    await using rig = await startGuardedRig(version);
    Object.assign(rig.home.env, { FIREWALL_PASSWORD: "planted-login", COPY: FILE_PASSWORD });
    rig.write("app.conf", "old\nplanted-login\n");
    const run = await rig.run([
      bash("env; export -p; set; sleep 0.3; exit 1"),
      bash('seq 3000; echo "$FIREWALL_PASSWORD"'),
      { tool: "edit", args: { path: "app.conf", edits: [{ oldText: "old", newText: "new" }] } },
    ]);
    for (const name of ["FIREWALL_PASSWORD", "KEY_PHRASE", "COPY"])
      expect(run.toolResults[0].text).toContain(`${name}=[REDACTED]\n`);
    expect(run.toolResults[0].isError).toBe(true);
    expect(run.toolResults[2].details.diff).toContain("[REDACTED]");
    expect(JSON.stringify(run.events.filter(({ type }) => type === "tool_execution_update"))).toContain("[REDACTED]");
    expect(rig.everything(run).match(/.{20}(?:planted|tiny7)/g)).toBe(null);
  });

  test("a key that was typed, and a firewall that was added, are guarded from then on", async () => {
    await using rig = await startGuardedRig(version);
    rig.write("far-end.conf", "key typed-earlier-key\n");
    const addFirewall = () => {
      rig.write(".pi/agent/clavister.d/new.json", '{ "auth": { "privateKeyPath": "~/notes.txt" } }');
      return read("notes.txt");
    };
    const add = call("add PSK far Type=ASCII PSKAscii=typed-earlier-key");
    const { toolResults } = await rig.run([add, read("far-end.conf"), addFirewall]);
    expect(toolResults[1].text.trim()).toBe("key [REDACTED]");
    expect(toolResults[2].text).toMatch(/^Blocked/);
  });

  test("a misspelt command is stopped, and other input passes", async () => {
    await using rig = await startGuardedRig(version);
    rig.write(".pi/agent/prompts/clavist.md", "Template: $1");
    const rest = `run add PSK vpn PSKAscii=${PSK}`;
    const starts = ["/clavistr ", "/Clavister ", "/calvitser ", "/clav ", "/clavister", "//clavister ", "\\clavister "];
    const stopped = [
      ...[...starts, "/ clavister ", "clavister ", "/fw "].map((start) => start + rest),
      "/clavistr status",
    ];
    const chat = [
      "Is clavistr a word?",
      "/etc/hosts is odd, Password=x",
      "/tmp is full",
      "/cluster status",
      "we run Key=1",
    ];
    const lines = [...stopped, ...chat, "/clavist Password=x", "/skill:clavister help"];
    const run = await runPi(rig.home, { args: [...EXTENSION, "-p", ...lines], version });
    expect(run.stderr.match(/not sent to the model: .*"\/clavister "/g)).toHaveLength(stopped.length);
    const sent = rig.home.model.requests.map(({ messages }) => JSON.stringify(messages.at(-1).content));
    expect(sent).toEqual([...chat, "Template: Password=x", "<skill"].map((text) => expect.stringContaining(text)));
    expect(rig.everything(run) + run.stderr).not.toContain(PSK);
  });
});
