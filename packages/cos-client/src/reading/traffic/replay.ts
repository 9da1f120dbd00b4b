// What a change would have done to the traffic in a log.

import { access, constants, stat } from "node:fs/promises";
import { aborted } from "node:util";
import {
  ChangeJudge,
  type Configuration,
  NOTHING_REPLAYED,
  type Replayed,
  Replayer,
  type TrafficComparison,
} from "@pi-clavister/cos-model";
import type { Transaction } from "../../connection/transaction.ts";
import { toFault } from "../../safety/explain.ts";
import { cancelled } from "../../safety/fault.ts";
import { redactText } from "../../safety/secrets.ts";
import type { Reader } from "../load.ts";
import { badLog, findLogFiles, type LogSource } from "./files.ts";
import { hasLog, readTrafficLog } from "./read.ts";
import type { Usage } from "./usage.ts";

/** A log that nobody asked for just now must not hold up an urgent change. */
const MOST_SECONDS_UNASKED = 60;

export type Replay =
  /** Without a period the log was not needed, since no traffic changes. */
  (Replayed & { period: Usage["period"] | null }) | { flows: null; connections: null; unread: string };

const formatTime = (time: number): string => new Date(time).toISOString();
const unread = (reason: string): Replay => ({ flows: null, connections: null, unread: reason });

/** Fails for a log that was named and cannot be opened, also where no traffic changes. */
export async function refuseBadLog(reader: Reader, source: LogSource = {}): Promise<void> {
  if (source.host !== undefined && !hasLog(reader, source))
    throw badLog("--host chooses the lines of a log. Give one with --log, or set trafficLog.");
  // Nothing is read, since a path may be a pipe.
  for (const path of (await findLogFiles(source.files ?? [])).filter((each) => each !== "-")) {
    const isFile = async (): Promise<boolean> => !(await stat(path)).isDirectory();
    if (!(await access(path, constants.R_OK).then(isFile, () => false)))
      throw badLog(`The log ${redactText(path)} cannot be read: it is a folder, or you may not read it.`);
  }
}

function hasOpenActivation(reader: Reader | Transaction): boolean {
  if (!("activations" in reader)) return false;
  const { activations, settings, clock } = reader;
  return (activations.find(settings)?.rollbackAt ?? 0) > clock.now();
}

async function replay(reader: Reader, before: Configuration, after: Configuration, source: LogSource): Promise<Replay> {
  const change = new ChangeJudge(before, after, new Date());
  const log = await readTrafficLog(reader, change.before.policy, source, {
    classOf: (_time, port) => change.classOfPort(port),
    gradeOf: (flow) => change.before.severityOf(flow),
    createConsumer: () => new Replayer(change),
  });
  if (!log.isExact)
    reader.warnings.push("So many connections were open at once in the log that the replay may count a few twice.");
  const { from, to, days } = log.period;
  return { ...log.consumer.report(log, formatTime), period: { from: formatTime(from), to: formatTime(to), days } };
}

/** Undefined if there is no log. One that only the settings name never fails the change. */
export async function replayChange(
  reader: Reader | Transaction,
  { before, after, traffic }: { before: Configuration; after: Configuration; traffic: TrafficComparison },
  source: LogSource = {},
): Promise<Replay | undefined> {
  if (!hasLog(reader, source)) return undefined;
  if (traffic.lines.length === 0 && traffic.complete) return { ...NOTHING_REPLAYED, period: null };
  if (hasOpenActivation(reader)) return unread("An activation is open, and reading the log could delay its commit.");
  if (source.files) return replay(reader, before, after, source);

  const { settings, peerPath, defaultPath, actor, warnings } = reader;
  const limit = AbortSignal.timeout(MOST_SECONDS_UNASKED * 1000);
  const signal = AbortSignal.any([limit, ...(reader.signal ? [reader.signal] : [])]);
  try {
    const reading = replay({ settings, peerPath, defaultPath, actor, warnings, signal }, before, after, source);
    // A read from a dead file server never returns, so it cannot notice the signal.
    const givenUp = aborted(signal, reading).then(() => Promise.reject(cancelled()));
    return await Promise.race([reading, givenUp]);
  } catch (error) {
    if (reader.signal?.aborted) throw error;
    const tooLong = `The log of trafficLog takes over ${MOST_SECONDS_UNASKED} s to read. Name it with --log to wait for it.`;
    return unread(limit.aborted ? tooLong : toFault(error).reason);
  }
}
