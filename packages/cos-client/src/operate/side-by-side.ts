import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";

const MAX_PARALLEL = 32;
const MAX_WAITING = 256;
const PATIENCE_MS = 500;

/** `steady` keeps to the limit, as changes must. With `brisk`, a visit that only waits gives its place to the next. */
export type Pace = "steady" | "brisk";

/** While this process is busy, a slow visit is our own doing, and more of them would only run into their time limits. */
async function untilStalled(signal: AbortSignal): Promise<void> {
  for (;;) {
    const start = performance.eventLoopUtilization();
    await sleep(PATIENCE_MS, undefined, { signal });
    if (performance.eventLoopUtilization(start).utilization < 0.5) return;
  }
}

export async function sideBySide<Item>(
  items: Item[],
  pace: Pace | undefined,
  visit: (item: Item) => Promise<void>,
): Promise<void> {
  const inTurn = pLimit(MAX_PARALLEL);
  if (pace !== "brisk") return void (await inTurn.map(items, visit));
  await pLimit(MAX_WAITING).map(items, async (item) => {
    const { visiting } = await inTurn(async () => {
      const [visiting, ended] = [visit(item), new AbortController()];
      await Promise.race([visiting, untilStalled(ended.signal)]).finally(() => ended.abort());
      return { visiting };
    });
    await visiting;
  });
}
