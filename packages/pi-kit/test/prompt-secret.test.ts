import { join } from "node:path";
import { createPiHome, lacks, openPiTerminal, sampled } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";

test.skipIf(lacks("tmux")).each(sampled(["current", "oldest"]))("the masked field in the %s Pi", async (version) => {
  await using home = await createPiHome();
  const args = ["-e", join(import.meta.dirname, "secret-extension.ts")];
  await using terminal = await openPiTerminal(home, { args, version, columns: 40 });

  terminal.submit("/secret 60000");
  await terminal.waitFor("narrow terminal");
  terminal.type("zqx");
  terminal.press("BSpace");
  terminal.paste("å😀\n");
  expect(await terminal.waitFor(/> ●{4}\n/)).not.toContain("zq");
  terminal.press("Enter");
  await terminal.waitFor(`gave ${Buffer.from("zqå😀").toString("hex")}.`);

  terminal.submit("/secret 60001");
  await terminal.waitFor("narrow terminal");
  terminal.paste("z".repeat(100));
  await terminal.waitFor("●".repeat(38));
  terminal.press("Escape");
  await terminal.waitFor("60001 gave undefined.");

  terminal.submit("/secret 50");
  await terminal.waitFor("50 gave undefined.");
});
