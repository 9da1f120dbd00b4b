import { type LoggedFlow, LogReader, type Period, Tally, type TallyOptions, type Unread } from "@pi-clavister/cos-log";
import type { PeriodSince, Policy } from "@pi-clavister/cos-model";
import { isModel } from "../../safety/actor.ts";
import { redactText } from "../../safety/secrets.ts";
import { counted } from "../../shorten.ts";
import type { Reader } from "../load.ts";
import { badLog, findLogFiles, inOrderOfTime, type LogSource, piecesOf } from "./files.ts";
import { listHosts } from "./host-names.ts";
import { chooseHosts } from "./hosts.ts";

/** So much of a file's start shows whether it is text. */
const TELLING_BYTES = 2048;

export interface FlowConsumer {
  /** A flow may come in several batches. Its object is used again after this call, so copy one to keep it. */
  addBatch(flows: LoggedFlow[]): void | Promise<void>;
}

export interface ReadLog<Consumer> {
  consumer: Consumer;
  /** All lines, and those that were this firewall's decisions. */
  lines: { read: number; used: number };
  hosts: string[];
  /** The hosts whose lines were left out, though they may be this firewall's. */
  strangers: string[];
  unread: Unread;
  period: Period;
  periodSince: PeriodSince;
  /** Whether every connection was counted exactly once. */
  isExact: boolean;
}

/** Whether there is a log to read. */
export function hasLog({ settings }: Reader, source: LogSource = {}): boolean {
  return (source.files ?? settings?.trafficLog) !== undefined;
}

function nameOf(path: string): string {
  return path === "-" ? "standard input" : redactText(path);
}

function describeUnread({ lines }: Unread, path: string): string {
  return `${counted(lines, "line")} about a connection or a drop could not be read, the first in ${nameOf(path)}. A line needs its time, and then the firewall's text in one piece.`;
}

/** Streams one firewall's flows to a consumer. `createConsumer` is called again if the first host was a wrong guess. */
export async function readTrafficLog<Consumer extends FlowConsumer>(
  reader: Reader,
  policy: Policy,
  source: LogSource,
  { createConsumer, ...options }: TallyOptions & { createConsumer(): Consumer },
): Promise<ReadLog<Consumer>> {
  const { settings, actor } = reader;
  const patterns = source.files ?? settings?.trafficLog;
  if (actor && isModel(actor) && (source.files || !patterns))
    throw badLog("Only the log of the setting trafficLog can be read, and the user must set it.");
  if (!patterns) throw badLog("Give a syslog file with --log, or set trafficLog.");
  const files = await inOrderOfTime(await findLogFiles(patterns));
  const choice = await chooseHosts(reader, policy, source, files);
  const createTally = (): Tally => new Tally({ ...options, mayOverlap: files.length > 1 });
  let [tally, consumer] = [createTally(), createConsumer()];
  let decisions = 0;
  const log = new LogReader(new Date(), (sender) => {
    decisions++;
    const taken = choice.take(sender);
    if (taken === "restart") [tally, consumer] = [createTally(), createConsumer()];
    return taken === "skip" ? undefined : tally;
  });
  let firstUnreadIn: string | undefined;
  for (const path of files) {
    let start: string | undefined;
    const earlier = decisions;
    for await (const piece of piecesOf(path, source.stdin, reader.signal)) {
      start ??= piece.toString("latin1", 0, TELLING_BYTES);
      log.read(piece);
      if (tally.hasUntoldOverlap) break;
      if (tally.isBatchDue) await consumer.addBatch(tally.takeBatch());
    }
    log.endFile();
    if (decisions === earlier && start && /[^\t-\r -\xff]/.test(start))
      throw badLog(
        `The log ${nameOf(path)} is not text. Unpack it or save it as UTF-8, or else give it as a .gz file.`,
      );
    if (log.unread.lines > 0) firstUnreadIn ??= path;
    if (tally.hasUntoldOverlap)
      throw badLog(
        `The log ${nameOf(path)} repeats lines of another file, and there are too many to tell which. Leave out the copy.`,
      );
  }
  const { hosts, strangers } = await choice.settle();
  const period = tally.periodSince();
  if (!period)
    throw badLog(
      `The log has ${counted(log.lines, "line")}, and none is a firewall's dated line about a connection or a drop, with event=conn_open, conn_close or ruleset_drop_packet. Give the syslog server's file, as text or .gz.`,
    );
  await consumer.addBatch(tally.takeBatch());
  const { unread } = log;
  if (firstUnreadIn !== undefined) reader.warnings.push(describeUnread(unread, firstUnreadIn));
  if (strangers.length > 0)
    reader.warnings.push(
      `The log's lines of ${listHosts(strangers)} were left out. If one is this firewall or its HA peer, give all its names with --host or trafficLogHost, parted by commas.`,
    );
  const lines = { read: log.lines, used: tally.lines };
  return {
    consumer,
    lines,
    hosts,
    strangers,
    unread,
    period,
    periodSince: (start, grade) => tally.periodSince(start, grade),
    isExact: tally.isExact,
  };
}
