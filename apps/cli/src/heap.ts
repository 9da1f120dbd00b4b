/** With its buffers. Loading our code stays below this. */
const LARGE_HEAP_BYTES = 80 * 1024 * 1024;
const LOOK_EVERY_MS = 100;
const TIGHT = "--heap-growing-percent=20 --semi-space-growth-factor=1";

/**
 * On a computer with much memory, V8 lets the heap reach four times what is in use before it collects, and keeps some
 * 150 MB for young objects. That is told otherwise only once the heap is large, because modules that load after a change
 * of flags miss the compile cache.
 */
export function keepLargeHeapTight(): void {
  const timer = setInterval(() => {
    const { heapTotal, external } = process.memoryUsage();
    if (heapTotal + external < LARGE_HEAP_BYTES) return;
    clearInterval(timer);
    process.getBuiltinModule("node:v8").setFlagsFromString(TIGHT);
  }, LOOK_EVERY_MS).unref();
}
