import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { OpenSsh } from "@pi-clavister/openssh";
import { startRelay, startSshd, temporaryDirectory } from "@pi-clavister/test-kit";

const ROUND_TRIP_MS = 30;
const ROUNDS = 4;
const CALLS_PER_ROUND = 10;
const PACES = [
  { name: "back to back", pauseMs: 0 },
  { name: "200 ms apart", pauseMs: 200 },
];
const HOST = "bench";

/** Runs a command and returns its stdout. */
type Runner = (command: string) => Promise<string>;

async function ssh(args: string[]): Promise<string> {
  const running = promisify(execFile)("ssh", args);
  running.child.stdin?.end();
  return (await running).stdout;
}

/** What pix-ssh does for each call on a warm connection: resolve, probe, run. */
function pixSequence(args: string[]): Runner {
  return async (command) => {
    await ssh([...args, "-G", HOST]);
    await ssh([...args, "-o", "BatchMode=yes", HOST, "true"]);
    return ssh([...args, HOST, command]);
  };
}

/** What ssh_run does for each call once it is approved. */
function sshRunSequence(client: OpenSsh): Runner {
  const operator = {
    askSecret: async (): Promise<undefined> => undefined,
    confirm: async (): Promise<boolean> => false,
    notice(): void {},
  };
  return async (command) => {
    let output = "";
    const onOutput = (text: string): void => {
      output += text;
    };
    const { exitCode } = await client.run(await client.resolve(HOST), {
      command,
      onOutput,
      operator,
      timeoutMs: 30_000,
    });
    if (exitCode !== 0) throw new Error(`"${command}" exited with ${exitCode}: ${output}`);
    return output;
  };
}

/** The first two calls only set the pace: they would find the connection rested by the other side's turn. */
async function timeRound(run: Runner, pauseMs: number): Promise<number[]> {
  const times: number[] = [];
  for (let call = 0; call < CALLS_PER_ROUND + 2; call++) {
    const word = `call-${call}-${performance.now()}`;
    const start = performance.now();
    const output = await run(`echo ${word}`);
    times.push(performance.now() - start);
    if (output !== `${word}\n`) throw new Error(`Expected ${word}, but got ${JSON.stringify(output)}.`);
    if (pauseMs > 0) await sleep(pauseMs);
  }
  return times.slice(2);
}

function percentile(times: number[], fraction: number): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length * fraction)] ?? Number.NaN;
}

async function compare(pix: Runner, ours: Runner): Promise<string> {
  const rows = [
    `| Warm calls at ${ROUND_TRIP_MS} ms round trip | pix-ssh's sequence, median (p90) | ssh_run, median (p90) | Faster by |`,
    "| --- | ---: | ---: | ---: |",
  ];
  const cell = (times: number[]): string =>
    `${percentile(times, 0.5).toFixed(1)} ms (${percentile(times, 0.9).toFixed(1)})`;
  for (const { name, pauseMs } of PACES) {
    const pixTimes: number[] = [];
    const ourTimes: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      pixTimes.push(...(await timeRound(pix, pauseMs)));
      ourTimes.push(...(await timeRound(ours, pauseMs)));
    }
    const ratio = percentile(pixTimes, 0.5) / percentile(ourTimes, 0.5);
    rows.push(`| ${name} | ${cell(pixTimes)} | ${cell(ourTimes)} | ${ratio.toFixed(2)}× |`);
  }
  return rows.join("\n");
}

/** A Markdown table: `echo` on OpenSSH's server through a delaying relay, in alternating rounds. */
export async function benchSshRun(): Promise<string> {
  const directory = temporaryDirectory();
  // An empty home keeps the account's login scripts out of the figures.
  const server = await startSshd({ config: [`SetEnv HOME=${directory.path}`] });
  const relay = await startRelay(server.port, ROUND_TRIP_MS);
  const configFile = join(directory.path, "ssh_config");
  const config = [
    "HostName 127.0.0.1",
    `Port ${relay.port}`,
    `IdentityFile ${server.clientKeyPath}`,
    "IdentitiesOnly yes",
    `UserKnownHostsFile ${join(directory.path, "known_hosts")}`,
    "StrictHostKeyChecking accept-new",
  ];
  writeFileSync(configFile, `${config.join("\n")}\n`);
  const sharing = ["-o", "ControlMaster=auto", "-o", "ControlPersist=120", "-S", join(directory.path, "socket")];
  const client = new OpenSsh({ configFile });
  try {
    return await compare(pixSequence(["-F", configFile, ...sharing]), sshRunSequence(client));
  } finally {
    await client.disconnect();
    // This also ends the baseline's master.
    await relay[Symbol.asyncDispose]();
    await server[Symbol.asyncDispose]();
    directory[Symbol.dispose]();
  }
}

if (process.argv[1] === import.meta.filename) console.log(await benchSshRun());
