import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { redact, tableLeftOpen } from "../src/index.ts";

/** As `show` lists objects, after a column for flags. */
function table(titles, rows, indent = "   ") {
  const widths = titles.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  return [titles, widths.map((width) => "-".repeat(width)), ...rows].map((row) =>
    (indent + row.map((cell, column) => cell.padEnd(widths[column])).join("  ")).trimEnd(),
  );
}

const wrap = (lines, width) => lines.flatMap((line) => line.match(new RegExp(`.{1,${width}}`, "g")) ?? [""]);

function redactLate(earlier, later) {
  const lines = tableLeftOpen(earlier);
  expect(lines).not.toMatch(MARKS);
  return lines ? redact(`${lines}\n${later}`).split("\n").slice(lines.split("\n").length).join("\n") : redact(later);
}

// Only secrets hold these characters.
const MARKS = /[QZJ7§]/;
const TITLES = ["Name", "Password", "Groups", "Comments"];
const users = (name, comment = "<empty>", indent = "   ") =>
  table(
    TITLES,
    [
      [name, "QQQQQQQQQQQQ", "all", comment],
      ["bob", "ZZZZ", "auditors", "<empty>"],
    ],
    indent,
  );

test.each(["Total 1", "2 users listed", "fw1:/> show", "-----", "Name", "[REDACTED]"])(
  "a user named %j hides only the passwords",
  (name) => {
    for (const indent of ["", "   "]) {
      const text = users(name, "-----", indent).join("\n");
      expect(redact(text)).toBe(text.replace("QQQQQQQQQQQQ", "[REDACTED]  ").replace("ZZZZ      ", "[REDACTED]"));
    }
  },
);

test.each(["", "\nlink lan is down", "Total: 1", "-".repeat(30), `${" ".repeat(34)}--- ---`, "fw1:/> "])(
  "%j stays, and does not end the table",
  (odd) => {
    const text = users("alice").toSpliced(3, 0, odd).join("\n");
    expect(redact(text)).toBe(text.replace("QQQQQQQQQQQQ", "[REDACTED]  ").replace("ZZZZ      ", "[REDACTED]"));
  },
);

test.each([
  ["other columns", table(["Name", "IPAddress", "Port"], [["radius_main", "192.0.2.1", "1812"]])],
  ["the same columns", table(["Name", "Address", "Groups"], [["alice", "192.0.2.1/32", "auditors"]])],
  ["wrapped lines", wrap(table(["Name", "Comments", "Address"], [["lan", "a b ".repeat(30), "192.0.2.1"]]), 80)],
  ["one long rule", ["Interface  Address", "-".repeat(20), "lan        192.0.2.1"]],
])("a following table with %s is left alone", (_name, lines) => {
  const following = ["", "RemoteMgmtSettings", "", ...lines].join("\n");
  const text = `User\n\n${users("alice").join("\n")}\n${following}`;
  expect(redact(text).slice(-following.length)).toBe(following);
  expect(redact(text)).not.toMatch(MARKS);
  expect(tableLeftOpen(text)).toBe("");
});

test("a wrapped table without a rule hides its secrets, wherever the margin cuts its titles", () => {
  for (let width = 50; width < 80; width++) {
    const rows = [["a1", "1".repeat(width), "QQQQZZZZQQQQ"]];
    const [titles, , row] = table(["Name", "Comments", "Password"], rows, "");
    const text = wrap([titles, row], 70).join("\n");
    expect(redact(text), text).not.toMatch(MARKS);
  }
});

test("a wrapped table keeps its names and comments", () => {
  const comment = "the first of two people who may log in to this firewall at night";
  const text = wrap(users("alice", comment), 80).join("\n");
  expect(redact(text)).toBe(text.replace("QQQQQQQQQQQQ", "[REDACTED]  ").replace("ZZZZ      ", "[REDACTED]"));
});

test("late rows are masked, and a late log line is not", () => {
  const lines = users("alice");
  expect(redactLate(lines.slice(0, 3).join("\n"), `link lan is down\n${lines[3]}`)).toBe(
    "link lan is down\n   bob    [REDACTED]    auditors  <empty>",
  );
});

test.each([
  ["Name  Password\n----  --------\nbob   QQ ZZ", "JJ QQ ZZ"],
  ["    Name:  vpn\nPSKAscii:  QQQ", "           ZZZ"],
  ["Property  Value\nName      vpn", "Password  QQQ"],
  ['add PSK k PSKHex=JJ PSKAscii="QQ', 'ZZ JJ" Type=ASCII'],
  ["add PSK k PSKAscii=".padEnd(80, "Q"), "ZZZ"],
  ["<Password>QQ", "ZZ</Password>"],
  ["-----BEGIN PRIVATE KEY-----\nQQQ", "ZZZ"],
])("the rest of %j is masked when it arrives later", (earlier, later) => {
  expect(redact(later)).toMatch(MARKS);
  expect(redactLate(earlier, later)).not.toMatch(MARKS);
});

test.each([
  "",
  "Added User bob.",
  'add User bob Password="a b" Groups=all',
  "Property  Value\n--------  -----\nPassword:  abc\nComments:  <empty>",
  `${users("alice").join("\n")}\nfw1:/> show IP4Address`,
])("%j leaves nothing open", (text) => {
  expect(tableLeftOpen(text)).toBe("");
});

const textOf = (units, maxLength) =>
  fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength, size: "max" }).map((s) => s.trim() || units[0]);
const TRAPS = ["Total 1", "2 users listed", "fw1:/> show", "fw1:/>", "Name", "Password", "Key: ", "--", "=="];
const cell = fc.oneof(fc.constantFrom(...TRAPS), textOf([..."abX1 -", "  ", ...TRAPS], 8));
const secret = fc.oneof(textOf([..."QZJ7§ -"], 20), textOf([..."QZJ7"], 130)).map((text) => `Q${text}`);
const ODD_LINES = [
  "",
  "\nlink lan is down",
  "LOG:  a  b",
  "Total: 2",
  "-".repeat(45),
  "--- ---",
  "fw1:/> ",
  "\nDone\n",
];

const listing = fc
  .record({
    secretTitle: fc.constantFrom("Password", "PSKAscii", "Shared Secret"),
    secretAt: fc.integer({ min: 1, max: 3 }),
    rows: fc.array(fc.tuple(secret, cell, cell, cell), { minLength: 1, maxLength: 5 }),
    indent: fc.constantFrom("", "   "),
    width: fc.constantFrom(80, 80, 61, 1000, 1000),
    trims: fc.boolean(),
    odd: fc.array(fc.tuple(fc.nat(), fc.constantFrom(...ODD_LINES)), { maxLength: 3 }),
  })
  .map(({ secretTitle, secretAt, rows, indent, width, trims, odd }) => {
    const titles = ["Name", "Groups", "Comments"].toSpliced(secretAt, 0, secretTitle);
    const cells = rows.map(([value, ...others]) => others.toSpliced(secretAt, 0, value));
    const lines = table(titles, cells, indent);
    const shown = (part) => wrap(part, width).map((line) => (trims ? line.trimEnd() : line));
    const body = shown(lines.slice(2));
    for (const [at, line] of odd) body.splice(at % (body.length + 1), 0, line);
    return { head: ["User", "", ...shown(lines.slice(0, 2))], body };
  });

test("no planted secret survives any names, comments, odd lines, wrapping or late arrival", () => {
  return fc.assert(
    fc.property(listing, fc.nat(), ({ head, body }, cut) => {
      expect(redact([...head, ...body].join("\n"))).not.toMatch(MARKS);
      const at = cut % body.length;
      expect(redactLate([...head, ...body.slice(0, at)].join("\n"), body.slice(at).join("\n"))).not.toMatch(MARKS);
    }),
    propertyOptions(1500),
  );
});
