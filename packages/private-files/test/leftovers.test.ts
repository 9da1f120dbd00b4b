import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { beforeEach, expect, test, vi } from "vitest";
import { ownerTag, removeAbandonedWrites, SpillFile } from "../src/index.ts";

let root: string;
beforeEach(() => {
  const directory = temporaryDirectory();
  root = directory.path;
  vi.stubEnv("TMPDIR", root);
  return () => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    directory[Symbol.dispose]();
  };
});

function plant(name, days) {
  const path = join(root, name);
  const time = new Date(Date.now() - days * 86_400_000);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, "text");
  utimesSync(path, time, time);
  return name;
}

/** Makes a spill file, and lists the other folders. */
function spill() {
  const file = new SpillFile("pi-output-", "output.txt");
  file.append("new");
  return readdirSync(root).filter((name) => name !== basename(dirname(file.path)));
}

test("a new spill file removes those over a week old, and nothing that is not ours", () => {
  plant("pi-output-recent/output.txt", 6);
  plant("pi-output-longer-name/output.txt", 8);
  plant("pi-output-others/log.txt", 8);
  plant("pi-output-shared/output.txt", 8);
  plant("pi-output-shared/notes.txt", 8);
  plant("pi-output-public/output.txt", 8);
  chmodSync(join(root, "pi-output-public"), 0o755);
  plant("mine/output.txt", 8);
  symlinkSync(join(root, "mine"), join(root, "pi-output-linked"));
  const kept = readdirSync(root);
  plant("pi-output-Old123/output.txt", 8);
  expect(spill()).toEqual(kept);
  expect(readdirSync(join(root, "mine"))).toEqual(["output.txt"]);
  expect(readdirSync(join(root, "pi-output-shared"))).toHaveLength(2);
});

test("another user's spill file stays", () => {
  plant("pi-output-Old123/output.txt", 8);
  vi.spyOn(process, "getuid").mockReturnValue(process.getuid() + 1);
  expect(spill()).toEqual(["pi-output-Old123"]);
});

test("the temporary directory is searched once an hour", () => {
  spill();
  plant("pi-output-Old123/output.txt", 8);
  expect(spill()).toContain("pi-output-Old123");
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_001);
  expect(spill()).not.toContain("pi-output-Old123");
});

test("only the temporary files of writers that have ended are removed", async () => {
  const tagOf = (pid) => ownerTag().replace(/^\d+/, pid);
  const ended = spawnSync(process.execPath, ["--version"]).pid;
  const kept = [
    plant(`file.a.${ownerTag()}.tmp`, 0),
    plant(`file.b.${tagOf(process.ppid)}.tmp`, 0),
    plant(`file.c.${ended}@00000000.tmp`, 0),
    plant("file.mine.tmp", 2),
    plant(`other.a.${tagOf(ended)}.tmp`, 0),
  ];
  plant(`file.d.${tagOf(ended)}.tmp`, 0);
  plant(`file.e.${ended}@00000000.tmp`, 2);
  plant(`file.f.${ownerTag()}.tmp`, 0.5);
  await removeAbandonedWrites(join(root, "file"));
  expect(readdirSync(root).sort()).toEqual(kept);
});
