import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { firewallPath, listFirewalls, loadSettings, locateConfig, scanFirewalls, slashCommand } from "../src/index.ts";
import { folder, minimal, settingsFile, write } from "./fixtures.ts";

describe("locateConfig", () => {
  const env = { CLAVISTER_CONFIG: "env.json", PI_CODING_AGENT_DIR: "~/moved" };
  it.each([
    [{ explicitPath: "flag.json", agentDirectory: "/agent", env }, "/cwd/flag.json"],
    [{ explicitPath: "~\\fw\\a.json", env }, join(homedir(), "fw/a.json")],
    [{ explicitPath: "", agentDirectory: "/agent", env }, "/cwd/env.json"],
    [{ agentDirectory: "/agent", env: { ...env, CLAVISTER_CONFIG: "" } }, "/agent/clavister.json"],
    [{ env: { PI_CODING_AGENT_DIR: "~/moved" } }, join(homedir(), "moved/clavister.json")],
    [{ env: { PI_CODING_AGENT_DIR: "file:///a%20b" } }, "/a b/clavister.json"],
    [{ env: {} }, join(homedir(), ".pi/agent/clavister.json")],
  ])("%j", (options, expected) => {
    expect(locateConfig({ cwd: "/cwd", ...options })).toBe(expected);
  });
});

describe("several firewalls", () => {
  it("are listed with the default first, if it exists", async () => {
    const path = join(folder(), "clavister.json");
    expect(await listFirewalls(path)).toEqual([]);
    for (const file of ["hq.json", "borås 2.json", "._hq.json", "hq.json~", "old.json/a", "notes.txt"]) {
      write(join(dirname(path), "clavister.d", file), minimal);
    }
    expect(await listFirewalls(path)).toEqual(["borås 2", "hq"]);
    expect(await listFirewalls(write(path, minimal))).toEqual(["default", "borås 2", "hq"]);
  });

  it.each(["default.json", "-all.json", "BR.JSON"])("a file named %s is reported, not skipped", async (name) => {
    const path = settingsFile();
    const stray = write(join(dirname(path), `clavister.d/${name}`), minimal);
    await expect(listFirewalls(path)).rejects.toThrow(`Rename ${stray} to`);
  });

  it("a scan gives the usable names beside each misnamed file", async () => {
    const path = settingsFile();
    for (const file of ["lab.json", "HQ.JSON", "a\x1b[2J.json"])
      write(join(dirname(path), "clavister.d", file), minimal);
    const misnamed = ["HQ.JSON", "a?[2J.json"].map((file) => ({
      file,
      error: expect.objectContaining({ code: "bad-name", message: expect.stringContaining(`${file} to <name>.json`) }),
    }));
    expect(await scanFirewalls(path)).toEqual({ names: ["default", "lab"], misnamed });
  });

  it("are named in a suggested command as one word", () => {
    const suggested = ["/a/clavister.json", "/a/clavister.d/hq.json", "/a/clavister.d/borås 2.json"];
    expect(suggested.map((path) => slashCommand("reload", path))).toEqual([
      "/clavister reload",
      "/clavister reload hq",
      '/clavister reload "borås 2"',
    ]);
  });

  it("have their files beside the default one", () => {
    expect(firewallPath("/a/main.json", "default")).toBe("/a/main.json");
    expect(firewallPath("/a/main.json", "fw1.example")).toBe("/a/clavister.d/fw1.example.json");
  });

  it.each(["", "..", "../clavister", "a/b", "a\\b", "C:x", "a\n", "\x1b[2J", "-x", "Default", "x".repeat(65)])(
    "refuse the name %j",
    (name) => {
      expect(() => firewallPath("/a/clavister.json", name)).toThrow(expect.objectContaining({ code: "bad-name" }));
    },
  );

  it("never lead out of the folder", async () => {
    const names = fc.string({ unit: fc.constantFrom("a", "b", ".", "..", "/", "\\", " "), maxLength: 5 });
    const outcome = (name) => {
      try {
        return dirname(firewallPath("/a/clavister.json", name));
      } catch (error) {
        return error.code;
      }
    };
    const property = fc.property(names, (name) => ["/a/clavister.d", "bad-name"].includes(outcome(name)));
    await fc.assert(property, propertyOptions(300));
  });

  it("never share a backup folder", async () => {
    const base = folder();
    const backups = async (file) => (await loadSettings(write(join(base, file), minimal))).backupDirectory;
    expect(await backups("clavister.json")).toBe(join(base, "clavister-backups/default"));
    expect(await backups("clavister.d/hq.json")).toBe(join(base, "clavister-backups/hq"));
    expect(await backups("hq.json")).toBe(join(base, "hq-backups/default"));
  });
});
