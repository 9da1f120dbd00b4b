import { startRelay, temporaryDirectory, waitUntil, writeSshConfig } from "@pi-clavister/test-kit";
import { OpenSsh } from "../src/index.ts";

export type Client = Awaited<ReturnType<typeof createClient>>;

/** A client that reaches `server` through a relay, and an operator who gives `answers` in turn. */
export async function createClient(server, { config = [], roundTripMs = 0, ...options } = {}) {
  const directory = temporaryDirectory();
  const relay = await startRelay(server.port, roundTripMs);
  const configFile = writeSshConfig(directory.path, server, relay.port, config);
  const ssh = new OpenSsh({ configFile, ...options });
  const [answers, questions, notices] = [[], [], []];
  const ask = async (question) => {
    questions.push(question);
    const answer = answers.shift();
    return typeof answer === "function" ? answer() : answer;
  };
  const call = { operator: { askSecret: ask, confirm: ask, notice: (text) => notices.push(text) }, timeoutMs: 50_000 };
  const run = async (command, { host = "box", output = { stdout: "", stderr: "" }, ...more } = {}) => {
    const onOutput = (text, stream) => {
      output[stream] += text;
    };
    return { ...(await ssh.run(await ssh.resolve(host), { ...call, command, onOutput, ...more })), ...output };
  };
  return {
    ...{ ssh, relay, call, run, answers, questions, notices, configFile, path: directory.path },
    async [Symbol.asyncDispose]() {
      await ssh.disconnect();
      await relay[Symbol.asyncDispose]();
      directory[Symbol.dispose]();
    },
  };
}

/** Starts a command that prints process ids, and waits for its first line. */
export async function startPrintingPids(client, command, options = {}) {
  const output = { stdout: "", stderr: "" };
  const failure = client.run(command, { output, ...options }).catch((error) => error);
  await waitUntil(() => output.stdout.includes("\n"));
  return { failure, output, pids: output.stdout.trim().split(" ") };
}
