import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type ProcessResult, runProcess } from "./process.ts";
import { type ModelTurn, type ScriptedModel, startScriptedModel } from "./scripted-model.ts";
import { temporaryDirectory } from "./temporary-directory.ts";

export const repositoryRoot: string = resolve(import.meta.dirname, "../../..");

const PI_PACKAGES = {
  current: join(repositoryRoot, "node_modules/@earendil-works/pi-coding-agent"),
  oldest: join(import.meta.dirname, "../node_modules/pi-oldest"),
};

/** A throw-away home for an offline Pi, with a scripted model as its only provider. */
export interface PiHome extends AsyncDisposable {
  /** HOME, and Pi's working directory. */
  path: string;
  agentDirectory: string;
  /** Built from nothing, so that no real setting, agent or keychain is in reach. Tests may add to it. */
  env: Record<string, string>;
  model: ScriptedModel;
}

export interface PiOptions {
  args: string[];
  version?: keyof typeof PI_PACKAGES;
  turns?: ModelTurn[];
}

export interface ToolResult {
  text: string;
  isError: boolean;
  details: unknown;
}

interface PiEvent {
  type: string;
  isError?: boolean;
  result?: { content: { text: string }[]; details: unknown };
}

export interface PiRun extends ProcessResult {
  /** Filled in JSON mode, as is `toolResults`. */
  events: PiEvent[];
  toolResults: ToolResult[];
}

export async function createPiHome(): Promise<PiHome> {
  const directory = temporaryDirectory();
  const agentDirectory = join(directory.path, ".pi/agent");
  const model = await startScriptedModel();
  const baseUrl = `http://127.0.0.1:${model.port}/v1`;
  const scripted = { baseUrl, api: "openai-completions", apiKey: "unused", models: [{ id: "m" }] };
  mkdirSync(agentDirectory, { recursive: true });
  writeFileSync(join(agentDirectory, "models.json"), JSON.stringify({ providers: { scripted } }));
  writeFileSync(join(agentDirectory, "settings.json"), '{ "defaultProvider": "scripted", "defaultModel": "m" }');
  return {
    path: directory.path,
    agentDirectory,
    model,
    env: {
      PATH: process.env.PATH ?? "",
      HOME: directory.path,
      // Spill files go with the home. Pi's TypeScript cache stays shared: it ignores a TMPDIR that is the working directory.
      TMPDIR: directory.path,
      NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE ?? "",
      LANG: "C.UTF-8",
      // A session bus that does not exist keeps the Secret Service out of reach.
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(directory.path, "no-bus")}`,
      CLAVISTER_KEYCHAIN: "off",
      PI_CODING_AGENT_DIR: agentDirectory,
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
      PI_TELEMETRY: "0",
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await model[Symbol.asyncDispose]();
      directory[Symbol.dispose]();
    },
  };
}

/** Queues the model's turns and returns Node's arguments for this run of Pi. */
export function preparePi(home: PiHome, { args, version = "current", turns = [] }: PiOptions): string[] {
  home.model.turns.push(...turns);
  return [join(PI_PACKAGES[version], "dist/bundle/cli.js"), ...args];
}

/** Runs the real Pi, without a terminal, until it exits. */
export async function runPi(home: PiHome, options: PiOptions): Promise<PiRun> {
  const run = await runProcess(process.execPath, preparePi(home, options), { cwd: home.path, env: home.env });
  const lines = options.args.includes("json") ? run.stdout.split("\n").filter(Boolean) : [];
  const events = lines.map((line) => JSON.parse(line) as PiEvent);
  const toolResults = events.flatMap(({ type, result, isError = false }) =>
    type === "tool_execution_end" && result
      ? [{ text: result.content.map((part) => part.text).join(""), isError, details: result.details }]
      : [],
  );
  return { ...run, events, toolResults };
}
