#!/usr/bin/env node
// Only Node's own modules are imported up here: a fault in ours would end the program before the handler below is set.
import { enableCompileCache } from "node:module";

/** `EXIT.internal`. Left alone, Node ends a crash with 1, which means drift. */
const CRASHED = 70;

process.on("uncaughtException", (error) => {
  console.error(error);
  process.exit(CRASHED);
});

const interrupt = new AbortController();
// Every signal only cancels: npm passes a terminal's Ctrl-C on, so it can arrive twice. SIGBREAK is Windows' Ctrl-Break.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"]) process.on(signal, () => interrupt.abort());

// From a clone, stripping the types takes longer than a login. The cache covers only what is imported after it.
enableCompileCache();
const { EXIT, raiseExitCode } = await import("./exit-codes.ts");

// A reader that has gone, as with `| head`, is no reason to abandon a script or an activation halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", ({ code }: NodeJS.ErrnoException) => code === "EPIPE" || raiseExitCode(EXIT.internal));
}

try {
  await (await import("./program.ts")).runProgram(process.argv.slice(2), interrupt.signal);
} catch (error) {
  console.error(error);
  raiseExitCode(EXIT.internal);
}
