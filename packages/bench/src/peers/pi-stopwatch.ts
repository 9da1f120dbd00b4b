import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** A Pi extension that prints how long Pi took over each tool call, its own checks and hooks included. */
export default function stopwatch(pi: ExtensionAPI): void {
  let startedAt = 0;
  pi.on("tool_execution_start", () => {
    startedAt = performance.now();
  });
  pi.on("tool_execution_end", () => void process.stderr.write(`${performance.now() - startedAt}\n`));
}
