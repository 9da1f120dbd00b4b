import { deepStrictEqual } from "node:assert";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runProcess, temporaryDirectory } from "@pi-clavister/test-kit";
import { timeCli } from "../cli-process.ts";
import { median, round, table, timed } from "../figures.ts";
import { firstMatch } from "./oracle.ts";
import { allows, dotted, generatePackets, generateRules, type Packet, protocolName, ruleName } from "./rules.ts";
import { toXml } from "./xml.ts";

const RULES = generateRules(2000);
const START = Date.UTC(2026, 10, 1);
const SPAN = 45 * 86_400_000;
const LINES_PER_WRITE = 10_000;
const READLINE = `let lines = 0;
for await (const _ of readline.createInterface({ input: fs.createReadStream(process.argv[1]) })) lines++;`;

function linesFor([source, destination, sourcePort, port, number]: Packet, rule: number, at: number): string[] {
  const time = new Date(at).toISOString();
  const prefix = `${time.slice(0, 23)}000+00:00 fw1 [${time.slice(0, 10)} ${time.slice(11, 19)}] EFW:`;
  const [from, to, protocol] = [dotted(source), dotted(destination), protocolName(number).toUpperCase()];
  const name = rule < 0 ? "Default_Rule" : ruleName(rule);
  if (rule < 0 || !allows(rule))
    return [
      `${prefix} RULE: prio=3 id=06000051 rev=1 event=ruleset_drop_packet action=drop rule=${name} recvif=wan srcip=${from} destip=${to} ipproto=${protocol} ipdatalen=40 srcport=${sourcePort} destport=${port} tcphdrlen=40 syn=1\n`,
    ];
  const fields = `connipproto=${protocol} connrecvif=wan connsrcip=${from} connsrcport=${sourcePort} conndestif=wan conndestip=${to} conndestport=${port}`;
  return [
    `${prefix} CONN: prio=1 id=00600001 rev=1 event=conn_open rule=${name} conn=open ${fields}\n`,
    `${prefix} CONN: prio=1 id=00600002 rev=1 event=conn_close action=close rule=${name} conn=close ${fields} origsent=1106 termsent=920\n`,
  ];
}

/** Returns the hits of each rule. */
export function writeLog(path: string, lines: number, nth: (n: number) => [Packet, rule: number]): number[] {
  const hits = RULES.map(() => 0);
  writeFileSync(path, "");
  for (let written = 0, n = 0; written < lines; ) {
    const batch: string[] = [];
    while (batch.length < LINES_PER_WRITE) {
      const [packet, rule] = nth(n++);
      if (rule >= 0) hits[rule] = (hits[rule] ?? 0) + 1;
      batch.push(...linesFor(packet, rule, START + (SPAN * (written + batch.length)) / lines));
    }
    appendFileSync(path, batch.join(""));
    written += batch.length;
  }
  return hits;
}

/** The same flows again and again, each time from another source port. */
export function among(flows: number): (n: number) => [Packet, number] {
  const packets = generatePackets(RULES, flows);
  const rules = packets.map((packet) => firstMatch(RULES, packet));
  return (n) => {
    const at = (n * 7919) % flows;
    return [(packets[at] as Packet).with(2, 1024 + (n % 64_007)) as Packet, rules[at] as number];
  };
}

/** Every port of one address after another, from outside all rules. */
export const scan = (n: number): [Packet, number] => [[0xc6336409, 0x0a000000 + (n >> 16), 40_000, n & 65_535, 6], -1];

/** Throws unless every rule's hits are right, and the model agrees with every line. */
export async function benchUsage(): Promise<string> {
  const directory = temporaryDirectory();
  const [from, log] = [join(directory.path, "policy.xml"), join(directory.path, "firewall.log")];
  writeFileSync(from, toXml(RULES));
  const measure = async (name: string, lines: number, nth: (n: number) => [Packet, number]): Promise<string[]> => {
    const hits = writeLog(log, lines, nth);
    const floors: number[] = [];
    while (floors.length < 3) floors.push((await timed(() => runProcess(process.execPath, ["-e", READLINE, log]))).ms);
    const { cells, stdout } = await timeCli(["usage", "--from", from, "--log", log, "--json"], { samples: 3 });
    const { rules, agreement } = JSON.parse(stdout);
    deepStrictEqual([rules.map((rule: { hits: number }) => rule.hits), agreement.unknown], [hits, 0]);
    const ratio = Number.parseFloat(cells[0]) / median(floors);
    return [name, lines.toLocaleString("en-US"), `${round(median(floors))} ms`, cells[0], ratio.toFixed(1), cells[1]];
  };
  try {
    return table(
      ["Log, against 2,000 rules", "Lines", "`readline` alone", "`usage`", "Ratio", "Memory"],
      [
        await measure("10,000 flows", 1e6, among(10_000)),
        await measure("Each connection a new flow", 1e6, among(700_001)),
        await measure("A port scan", 1e6, scan),
        await measure("A port scan", 1e7, scan),
      ],
    );
  } finally {
    directory[Symbol.dispose]();
  }
}
