import { LogReader, Tally } from "../src/index.ts";

export const NOW = new Date("2027-01-04T12:00:00Z");
export const STAMP = "[2026-12-30 08:15:09]";
export const AT = Date.parse("2026-12-30T08:15:09Z");

export const connection = (event, { port = 443, sourcePort = 50_123, rule = "web" } = {}) =>
  `CONN: prio=1 id=0060000${event === "open" ? 1 : 2} rev=1 event=conn_${event} rule=${rule} conn=${event} connipproto=TCP connrecvif=lan connsrcip=10.0.0.5 connsrcport=${sourcePort} conndestif=wan conndestip=192.0.2.9 conndestport=${port}`;
export const DROP =
  "RULE: prio=3 id=06000051 rev=1 event=ruleset_drop_packet action=drop rule=Default_Rule recvif=wan srcip=198.51.100.7 destip=203.0.113.2 ipproto=UDP ipdatalen=30 srcport=4000 destport=53";
export const stamped = (seconds, text) =>
  `[${new Date(AT + seconds * 1000).toISOString().slice(0, 19).replace("T", " ")}] EFW: ${text}`;

export function read(...pieces) {
  const tally = new Tally({});
  const hosts = new Set();
  const reader = new LogReader(NOW, (host) => hosts.add(host) && tally);
  const flows = [];
  for (const piece of pieces) {
    reader.read(Buffer.from(piece));
    if (tally.isBatchDue) for (const flow of tally.takeBatch()) flows.push({ ...flow });
  }
  reader.endFile();
  return {
    flows: [...flows, ...tally.takeBatch()],
    hosts: [...hosts],
    lines: reader.lines,
    unread: reader.unread,
    tally,
  };
}
