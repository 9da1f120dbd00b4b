#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import { EXIT, raiseExitCode } from "./exit-codes.ts";

// A reader that has gone, as with `| head`, is no reason to abandon a script or an activation halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", ({ code }: NodeJS.ErrnoException) => code === "EPIPE" || raiseExitCode(EXIT.internal));
}

const interrupt = new AbortController();
// Every signal only cancels: npm passes a terminal's Ctrl-C on, so it can arrive twice.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupt.abort());

try {
  // From a clone, stripping the types takes longer than a login. The cache covers only what is imported after it.
  enableCompileCache();
  await (await import("./program.ts")).runProgram(process.argv.slice(2), interrupt.signal);
} catch (error) {
  console.error(error);
  raiseExitCode(EXIT.internal);
}
