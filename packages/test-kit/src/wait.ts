import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 30_000;

/** Polls until `check` is truthy. `describe` says what was seen instead, if it never is. */
export async function waitUntil(
  check: () => unknown,
  describe: () => string = check.toString.bind(check),
): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await check())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting: ${describe()}`);
    await sleep(20);
  }
}
