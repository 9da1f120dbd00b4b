import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { lacks } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

const CLIENT = /^(?:operate|connection|commit|safety|session)-/;
const MODEL = /^(?:model|policy|plan|intents|change|trace|reach|audit)-/;

test.skipIf(lacks("tmux"))(
  "after an install, a subcommand says that it is loading, and loads what it needs",
  async () => {
    await using rig = await startRig();
    // Pi keeps each module that it compiles there, as <folder>-<file>.<hash>.
    rig.home.env.TMPDIR = join(rig.home.path, "cold");
    mkdirSync(rig.home.env.TMPDIR);
    const compiled = () => readdirSync(join(rig.home.env.TMPDIR, "jiti")).map((file) => file.split(".")[0]);
    const matching = (pattern) => compiled().filter((name) => pattern.test(name));
    await using pi = await rig.terminal({ rows: 80 });
    const enter = (line) => {
      pi.paste(`/clavister ${line} `);
      pi.press("Enter");
    };
    expect(compiled()).toHaveLength(10);

    enter("help");
    await pi.waitFor("Look back");
    expect(matching(/^(?:settings|work)-|^src-(?:redact|execute)$/)).toEqual([]);

    enter("logins");
    await pi.waitFor("Firewall host");
    expect([matching(/^login-wizard/), matching(CLIENT), matching(MODEL)]).toEqual([["login-wizard"], [], []]);
    pi.press("Escape");
    await pi.waitFor("Nothing was saved.");

    enter("status");
    await pi.waitFor("Loading. This is slow only once");
    expect(await pi.waitFor("not connected")).not.toContain("Loading");
    expect([matching(/^operate-fleet/), matching(MODEL)]).toEqual([["operate-fleet"], []]);
  },
);
