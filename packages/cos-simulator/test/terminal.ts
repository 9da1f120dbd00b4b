import { once } from "node:events";
import { waitUntil } from "@pi-clavister/test-kit";
import ssh2 from "ssh2";
import { type SimulatorOptions, startSimulator } from "../src/index.ts";

const PROMPT = /(fw1|x):\/\S*> $/;

export async function connect(simulator, config = {}) {
  const client = new ssh2.Client().on("error", () => {});
  const closed = new Promise((resolve) => client.once("close", resolve));
  client.connect({ host: simulator.host, port: simulator.port, ...simulator.admin, ...config }).setNoDelay(true);
  await Promise.race([once(client, "ready"), closed.then(() => Promise.reject(new Error("Connection closed")))]);
  return { client, closed };
}

export const admitted = (simulator) =>
  connect(simulator).then(
    ({ client }) => Boolean(client.end()),
    () => false,
  );

/** A shell that hands back raw text. `lastPackets` has the packets of the latest read. */
export async function openShell(simulator, { config = {}, rows = 1000, encoding = "utf8" } = {}) {
  const { client, closed } = await connect(simulator, config);
  const channel = await new Promise((resolve, reject) =>
    client.shell({ rows, cols: 511 }, (error, stream) => (error ? reject(error) : resolve(stream))),
  );
  const packets = [];
  channel.on("data", (packet) => packets.push(packet));
  const text = () => Buffer.concat(packets).toString(encoding);
  const read = async (end = PROMPT) => {
    while (!end.test(text())) await once(channel, "data", { signal: AbortSignal.timeout(20_000) });
    const received = text();
    shell.lastPackets = packets.splice(0).map((packet) => packet.toString(encoding));
    return received;
  };
  const type = (keys, end = PROMPT) => {
    channel.write(keys);
    return read(end);
  };
  /** The output between the echo and the prompt. */
  const run = async (line) => (await type(`${line}\r`, /\n(fw1|x):\/\S*> $/)).split("\r\n").slice(1, -1).join("\n");
  const ended = () => waitUntil(() => channel.readableEnded);
  const shell = { client, closed, channel, read, type, run, ended, lastPackets: [] };
  return shell;
}

/** A simulator with an administrator at its first prompt. */
export async function logIn(options: SimulatorOptions = {}, { prompt = PROMPT, ...shellOptions } = {}) {
  const simulator = await startSimulator(options);
  const shell = await openShell(simulator, shellOptions);
  const greeting = await shell.read(prompt);
  return Object.assign(shell, { simulator, greeting, [Symbol.asyncDispose]: simulator.close });
}
