const LARGE_HEAP_BYTES = 64 * 1024 * 1024;
const LOOK_EVERY_MS = 100;

/**
 * On a computer with much memory, V8 lets the heap reach four times what is in use before it collects. That is told
 * otherwise only once the heap is large, because modules that load after a change of flags miss the compile cache.
 */
export function keepLargeHeapTight(): void {
  const timer = setInterval(() => {
    if (process.memoryUsage().heapUsed < LARGE_HEAP_BYTES) return;
    clearInterval(timer);
    process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=30");
  }, LOOK_EVERY_MS).unref();
}
