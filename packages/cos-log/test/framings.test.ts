import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { AT, connection, DROP, read, STAMP, stamped } from "./lines.ts";

const OPEN = connection("open");
const LOCAL = new Date(2026, 11, 30, 8, 15, 9).getTime();
const WEB = {
  verdict: "allow",
  rule: "web",
  inInterface: "lan",
  outInterface: "wan",
  source: 0x0a000005,
  destination: 0xc0000209,
  protocol: "TCP",
  port: 443,
  sourcePort: 50_123,
  count: 1,
};

test.each([
  ["no prefix", `<134>${STAMP} EFW: `, "", AT],
  ["tabs", `2026-12-30 09:19:00\tLocal0.Info\t192.168.1.1\t${STAMP} EFW: `, "192.168.1.1", AT],
  ["commas", `12-30-2026,09:19:00,Local0.Info,fw1,${STAMP} EFW: `, "fw1", AT],
  ["a BSD header", `Dec 30 09:15:09 fw1 ${STAMP} EFW: `, "fw1", AT],
  ["a BSD header alone, from last year", "<134>Dec 30 08:15:09 fw1.example.org EFW: ", "fw1.example.org", LOCAL],
  ["a BSD header with a facility", "Dec 30 08:15:09 10.1.1.1 local0.info EFW: ", "10.1.1.1", LOCAL],
  ["the journal's header", "Dec 30 08:15:09 fw1 EFW[812]: ", "fw1", LOCAL],
  ["an ISO time", "2026-12-30T13:45:09.123456+05:30 fw1 EFW: ", "fw1", AT],
  ["an ISO time behind UTC", "2026-12-30T03:15:09-0500 2001:db8::1 EFW: ", "2001:db8::1", AT],
  ["RFC 5424", "<134>1 2026-12-30T09:15:09.970+01:00 fw1 EFW - - - ", "fw1", AT],
  ["RFC 5424 and data", '<134>1 2026-12-30T08:15:09Z fw1 EFW - - [meta sequenceId="7"] ', "fw1", AT],
  ["a relay's header first", "Dec 30 09:15:11 relay 1 2026-12-30T08:15:09Z fw1 EFW - - - ", "fw1", AT],
  ["grep's file name", `fw.log.1:Dec 30 09:15:09 fw1 ${STAMP} EFW: `, "fw1", AT],
  ["a byte order mark", `\ufeff2026-12-30 09:19:00 fw1 ${STAMP} EFW: `, "fw1", AT],
  ["RFC 5424 and a program's name", "<134>1 2026-12-30T08:15:09Z fw1 netwall 7 traffic - ", "fw1", AT],
  ["RFC 5424 and its byte order mark", `<134>1 2026-12-30T08:15:09Z fw1 - - - - \ufeff${STAMP} EFW: `, "fw1", AT],
  ["RFC 5424 around BSD", "<134>1 2026-12-30T08:15:09Z relay - - - - Dec 30 09:15:09 fw1 EFW: ", "fw1", AT],
  ["an IPv6 host of digits", `Dec 30 09:15:09 2001:0:7::1 ${STAMP} EFW: `, "2001:0:7::1", AT],
  ["a time taken for a tag", "Dec 30 09:15:09 fw1 [2026-12-30 08: 15:09] EFW: ", "fw1", AT],
  ["semicolons", `30.12.2026;09:19:00;fw1;UDP;Local0.Info;${STAMP} EFW: `, "fw1", AT],
  ["a host in brackets", `2026-12-30 09:19:00 [fw1] ${STAMP} EFW: `, "fw1", AT],
  ["a named host", `2026-12-30 09:19:00 host=fw1 ${STAMP} EFW: `, "fw1", AT],
  ["a tag of the server's", `Dec 30 09:15:09 fw1 clavister: ${STAMP} EFW: `, "fw1", AT],
])("reads a line with %s", (_, prefix, host, time) => {
  for (const ending of ["", "\n", "\r\n", " \n", "#015\n"]) {
    const { flows, hosts } = read(prefix + OPEN + ending);
    expect({ flows, hosts }).toMatchObject({ flows: [{ ...WEB, first: time }], hosts: [host] });
  }
});

const QUOTED = `EFW: ${OPEN.replace("rule=web", 'user="a, rule=b" rule="web"')}`;
const ISO = "2026-12-30T08:15:09Z";
test.each([
  ["JSON", (host) => JSON.stringify({ message: `${STAMP} ${QUOTED}\n`, host, facility: "local0" })],
  ["nested JSON", (name) => JSON.stringify({ host: { name }, event: { original: QUOTED }, "@timestamp": ISO })],
  ["the journal", (_HOSTNAME) => JSON.stringify({ __REALTIME_TIMESTAMP: `${AT}123`, _HOSTNAME, MESSAGE: QUOTED })],
  ["CSV", (host) => `"${ISO}","${host}","${QUOTED.replaceAll('"', '""')}"`],
  ["CSV with the text first", (host) => `"${QUOTED.replaceAll('"', '""')}","${ISO}","${host}"`],
  ["columns with the host last", (host) => `${ISO}\t${QUOTED}\t${host}`],
])("reads the records of %s, each with its own host", (_, record) => {
  const { flows, hosts } = read(`\ufeff${["fw1", "fw2", "fw1"].map(record).join("\r\n")}`);
  expect({ flows, hosts }).toMatchObject({ flows: [{ ...WEB, count: 3, first: AT }], hosts: ["fw1", "fw2"] });
});

test("counts the decisions that it cannot read, and keeps their rules", () => {
  const impossible = ["2026-13-30", "999999999-12-30"].map((day) => stamped(0, OPEN).replace("2026-12-30", day));
  const { flows, unread } = read([stamped(0, DROP), stamped(0, OPEN), ...impossible, OPEN, "an event"].join("\n"));
  expect(flows.map(({ count }) => count)).toEqual([1, 1]);
  expect(unread).toEqual({ lines: 3, rules: new Set(["web"]) });
});

test("does not trust the last value of a cut line", () => {
  const lines = [OPEN.slice(0, OPEN.indexOf("rule=") + 7), `${OPEN} connnewdestip=10.0.0.1`];
  expect(read(lines.map((line) => stamped(0, line)).join("\n")).flows).toMatchObject([
    { rule: "" },
    { rule: "web", newDestination: "" },
  ]);
});

test("reads a name in Latin-1", () => {
  expect(read(Buffer.from(stamped(0, connection("open", { rule: "kök" })), "latin1")).flows[0].rule).toBe("kök");
});

test("reads an export with nested brackets", () => {
  const { flows, hosts } = read(
    '<1>1 2026-12-30T08:15:09Z 0a1b2c3d-1111-4222-8333-444455556666 CONN : id=600004 event=conn_open_natsat [message=Connection opened connrecvzone="" ][rules rule=web satdestrule=fwd ][conn [conn conndestport=443 connsrcip=10.0.0.5 conndestip=192.0.2.9 connipproto=TCP connrecvif=lan conndestif=wan connsrcport=50123 connnewdestip=10.0.0.9]]',
  );
  expect(flows).toMatchObject([{ ...WEB, first: AT, destinationSat: "fwd", newDestination: 0x0a000009 }]);
  expect(hosts).toEqual(["0a1b2c3d-1111-4222-8333-444455556666"]);
});

test("finds fields by name, in any order and among any others", async () => {
  const [category, ...fields] = OPEN.split(" ");
  const all = [...fields, 'srcusername="a b rule=other"', 'connrecvzone=""', "conntime=7"];
  await fc.assert(
    fc.property(
      fc.array(fc.shuffledSubarray(all, { minLength: all.length }), { minLength: 1, maxLength: 60 }),
      (orders) => {
        const text = orders.map((order) => `${stamped(0, [category, ...order].join(" "))}\n`).join("");
        expect(read(text).flows).toMatchObject([{ ...WEB, count: orders.length }]);
      },
    ),
    propertyOptions(20),
  );
});

test("gives the same wherever the input is cut", () => {
  const lines = [
    stamped(0, OPEN),
    "Dec 30 08:15:09 mail postfix[1]: räksmörgås",
    stamped(1, connection("open", { rule: "kök" })),
    stamped(2, DROP),
  ];
  const bytes = Buffer.from(`${lines.join("\r\n")}\r\n`);
  const { flows } = read(bytes);
  expect(flows.map(({ rule }) => rule)).toEqual(["web", "kök", "Default_Rule"]);
  for (let at = 0; at < bytes.length; at += 3)
    expect(read(bytes.subarray(0, at), bytes.subarray(at, at + 9), bytes.subarray(at + 9))).toMatchObject({
      flows,
      lines: 4,
    });
});

test.each([
  ["another program that quotes one", `Dec 30 08:15:09 web1 nginx: GET / from fw1 ${STAMP} EFW: ${OPEN}`],
  ["a login name", `Dec 30 08:15:09 fw1 sshd[7]: Invalid user EFW: ${OPEN}`],
  ["a URL", stamped(0, `ALG: prio=2 id=00200125 rev=2 event=request_url url="x EFW: ${OPEN}"`)],
  [
    "a drop by a setting",
    stamped(0, "TCP_FLAG: prio=0 id=03300016 rev=2 event=tcp_seqno_too_low action=drop rule=TCPSequenceNumber"),
  ],
  [
    "a stray packet",
    stamped(0, "CONN: prio=3 id=00600012 rev=1 event=no_new_conn_for_this_packet action=drop rule=LogOpenFails"),
  ],
  ["a line without a time", `EFW: ${OPEN}`],
  ["an endless line", `${"x".repeat(100_000)} ${stamped(0, OPEN)}`],
])("passes over %s", (_, line) => {
  expect(read(`${stamped(0, DROP)}\n${line}\n${stamped(1, DROP)}\n`).flows).toMatchObject([
    { verdict: "deny", count: 2 },
  ]);
});

test("keeps a name short and free of control characters, and takes the first of two fields", () => {
  const { flows } = read(stamped(0, `${connection("open", { rule: `a\x1b[2J${"b".repeat(200)}` })} rule=other`));
  expect(flows[0].rule).toMatch(/^a\ufffd\[2Jb{75}$/);
});

test("counts the lines that a server folded", () => {
  expect(read(`Dec 30 09:15:09 fw1 message repeated 12 times: [ ${STAMP} EFW: ${DROP}]`)).toMatchObject({
    flows: [{ count: 12, port: 53 }],
    hosts: ["fw1"],
  });
});
