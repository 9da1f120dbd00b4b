#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import { CommanderError } from "commander";
import { EXIT, raiseExitCode } from "./exit-codes.ts";

// From a clone, stripping the types takes longer than a login. The cache covers only what is imported after it.
enableCompileCache();
const { createProgram } = await import("./program.ts");

// A reader that has gone, as with `| head`, is no reason to abandon a script or an activation halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", ({ code }: NodeJS.ErrnoException) => code === "EPIPE" || raiseExitCode(EXIT.internal));
}

const interrupt = new AbortController();
// Every signal only cancels: npm passes a terminal's Ctrl-C on, so it can arrive twice.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupt.abort());

try {
  await createProgram(interrupt.signal).parseAsync();
} catch (error) {
  if (error instanceof CommanderError) raiseExitCode(error.exitCode === 0 ? EXIT.ok : EXIT.usage);
  else {
    console.error(error);
    raiseExitCode(EXIT.internal);
  }
}
