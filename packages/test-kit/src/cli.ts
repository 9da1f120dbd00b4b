import { cpSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { repositoryRoot } from "./pi.ts";

/** These load native code, so they stay where they are installed. */
const UNBUNDLED = { ssh2: "packages/ssh-transport", "@napi-rs/keyring": "packages/config" };

const CLI_SOURCE = join(repositoryRoot, "apps/cli/src/main.ts");

/** The `clavister` command, bundled once for this run. It starts in half the time that its source takes. */
export const CLI: string = process.env.BUNDLED_CLI ?? CLI_SOURCE;

/** Bundles the command into a folder, and returns its entry point. */
export async function bundleCli(folder: string): Promise<string> {
  const { build } = await import("esbuild");
  await build({
    entryPoints: [CLI_SOURCE],
    outdir: join(folder, "dist"),
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    // The UMD build of jsonc-parser cannot be bundled.
    mainFields: ["module", "main"],
    external: Object.keys(UNBUNDLED),
  });
  cpSync(join(repositoryRoot, "apps/cli/package.json"), join(folder, "package.json"));
  for (const [name, user] of Object.entries(UNBUNDLED)) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(realpathSync(join(repositoryRoot, user, "node_modules", name)), link, "junction");
  }
  return join(folder, "dist/main.js");
}
