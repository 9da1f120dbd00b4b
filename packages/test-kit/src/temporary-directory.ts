import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A private directory that `using` removes with its content. */
export function temporaryDirectory(): Disposable & { path: string } {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "pc-")));
  return { path, [Symbol.dispose]: (): void => rmSync(path, { recursive: true, force: true, maxRetries: 5 }) };
}
