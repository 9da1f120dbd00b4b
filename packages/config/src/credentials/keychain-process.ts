// The keyring addon talks to D-Bus synchronously, with no deadline, and a thread that is stuck there stops a process
// from exiting. So it runs in a process of its own, which can be killed. That program is text, because a bundler or
// Pi's loader would move or rewrite a file or a function.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import type { AsyncEntry } from "@napi-rs/keyring";

export type EntryCall = [method: keyof AsyncEntry, password?: string];

/** Long enough for a person to answer an unlock dialog. */
const DEADLINE_MS = 30_000;

const WORKER = `
  const { parentPort, workerData: { library, service, account, calls } } = require("node:worker_threads");
  (async () => {
    // Unless a store is required, the library falls back to the kernel keyring, which a reboot empties.
    const entry = new (require(library).AsyncEntry)(service, account, { linux: { store: "secret-service" } });
    let value;
    for (const [method, ...values] of calls) value = await entry[method](...values);
    return { value };
  })().catch(({ message }) => ({ error: message })).then((answer) => parentPort.postMessage(answer));`;

/** The main thread stays free to notice that stdin has closed, which means that our process is gone. */
const PROGRAM = `
  const { Worker } = require("node:worker_threads");
  const quit = () => process.kill(process.pid, "SIGKILL");
  require("node:readline").createInterface({ input: process.stdin }).on("close", quit).once("line", (line) => {
    new Worker(${JSON.stringify(WORKER)}, { eval: true, workerData: JSON.parse(line) })
      .on("message", (answer) => process.stdout.write(JSON.stringify(answer), quit));
  });`;

function findLibrary(): string {
  try {
    return createRequire(import.meta.url).resolve("@napi-rs/keyring");
  } catch {
    throw new Error("the optional package @napi-rs/keyring is not installed");
  }
}

/** Makes the calls on one entry in turn, and gives the last one's value. Secrets travel over pipes only. */
export async function callEntry(
  entry: { service: string; account: string },
  calls: EntryCall[],
  signal?: AbortSignal,
): Promise<unknown> {
  const library = findLibrary();
  const child = spawn(process.execPath, ["-e", PROGRAM], {
    // In a Pi that was compiled with Bun, `execPath` is Pi itself unless BUN_BE_BUN is set. Bun runs what the
    // working directory's bunfig.toml names, so that must not be the user's project.
    env: { ...process.env, NODE_OPTIONS: "", BUN_BE_BUN: "1" },
    cwd: dirname(library),
    stdio: ["pipe", "pipe", "ignore"],
    windowsHide: true,
    killSignal: "SIGKILL",
    signal,
  });
  const timer = setTimeout(() => child.kill("SIGKILL"), DEADLINE_MS);
  child.stdin.on("error", () => {}).write(`${JSON.stringify({ library, ...entry, calls })}\n`);
  const [output] = await Promise.all([text(child.stdout), once(child, "close")]).finally(() => clearTimeout(timer));
  if (!output) throw new Error("it did not answer");
  const answer: { value?: unknown; error?: string } = JSON.parse(output);
  if (answer.error !== undefined) throw new Error(answer.error);
  return answer.value;
}
