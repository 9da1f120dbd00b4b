import { CliSession } from "@pi-clavister/cos-cli-framing";
import { redact } from "@pi-clavister/redaction";
import { median, round, table } from "./figures.ts";
import { redacted } from "./peers/client.ts";
import { tableRows } from "./workloads.ts";

const SIZES = [25_000, 250_000, 2_500_000, 25_000_000];
const TOTAL_BYTES = 50_000_000;

/** Polls after each packet, as a transport would. */
function frame(stream: Buffer, packetBytes: number): string {
  const session = new CliSession(0, { maxBytes: 2 * stream.length });
  session.receive(Buffer.from("fw1:/> "), 0);
  session.poll(1000);
  session.send("show X", 1000);
  session.poll(1000);
  let event = session.poll(1000);
  for (let start = 0; start < stream.length; start += packetBytes) {
    session.receive(stream.subarray(start, start + packetBytes), 1000);
    event = session.poll(1000);
  }
  if (event.type === "wait") event = session.poll(event.until);
  return event.type === "reply" ? event.output : "";
}

function speed(text: string, work: () => string, check: (output: string) => boolean, budget = TOTAL_BYTES): string {
  const times = Array.from({ length: Math.max(3, Math.min(100, Math.round(budget / text.length))) }, () => {
    const startedAt = performance.now();
    const output = work();
    const ms = performance.now() - startedAt;
    if (!check(output)) throw new Error("The output is wrong.");
    return ms;
  });
  return round(text.length / 1000 / median(times));
}

function framing(text: string, packetBytes: number): string {
  const stream = Buffer.from(`show X\r\n${text.replaceAll("\n", "\r\n")}\r\nfw1:/> `);
  return speed(
    text,
    () => frame(stream, packetBytes),
    (output) => output === text,
    packetBytes * 1500 + 5_000_000,
  );
}

function redaction(text: string): string {
  return speed(
    text,
    () => redact(text, ["a-login-password"]),
    (output) => redacted(output).endsWith(text.slice(-6)),
  );
}

export async function benchThroughput(): Promise<string> {
  const cases: [name: string, separator: string, measure: (text: string) => string][] = [
    ["Framing, 32 KB packets", "\n", (text) => framing(text, 32_768)],
    ["Framing, 16-byte packets", "\n", (text) => framing(text, 16)],
    ["Framing, one line", " ", (text) => framing(text, 32_768)],
    ["Framing, one line in 16-byte packets", " ", (text) => framing(text, 16)],
    ["Redaction", "\n", redaction],
    ["Redaction, one line", " ", redaction],
  ];
  const rows = cases.map(([name, separator, measure]) => [
    name,
    ...SIZES.map((size) => measure(tableRows(size).join(separator))),
  ]);
  return table(["MB/s", "25 KB", "250 KB", "2.5 MB", "25 MB"], rows);
}
