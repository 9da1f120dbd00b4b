import { defineConfig } from "vitest/config";

// Shared by every package. The long timeouts are for real processes on a busy machine; no test asserts a time.
export default defineConfig({
  // Node 22 has no `using`, which the tests rely on.
  oxc: { target: "es2024" },
  test: { include: ["**/test/**/*.test.ts"], testTimeout: 60_000, hookTimeout: 60_000, maxWorkers: 2 },
});
