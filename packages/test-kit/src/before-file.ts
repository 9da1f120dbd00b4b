// Gives each test file a TMPDIR that goes with it, along with any diagnostics and spill files.
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const outer = tmpdir();
// The name is short because a socket's path must be.
const scratch = mkdtempSync(join(outer, "t"));
// Throw-away accounts must reach the folders inside.
chmodSync(scratch, 0o755);
process.env.TMPDIR = scratch;

afterAll(() => {
  process.env.TMPDIR = outer;
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});
