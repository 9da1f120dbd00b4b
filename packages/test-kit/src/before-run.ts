import { join } from "node:path";
import { bundleCli } from "./cli.ts";
import { temporaryDirectory } from "./temporary-directory.ts";

/** One bundle and one compile cache for every Node that the run starts. The cache fills with throw-away installs, so it goes. */
export default async function prepareRun(): Promise<() => void> {
  const directory = temporaryDirectory();
  process.env.NODE_COMPILE_CACHE = join(directory.path, "cache");
  process.env.BUNDLED_CLI = await bundleCli(join(directory.path, "cli"));
  return () => directory[Symbol.dispose]();
}
