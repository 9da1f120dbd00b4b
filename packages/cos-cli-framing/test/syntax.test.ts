import { propertyOptions } from "@pi-clavister/test-kit";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseLine as simulatorReads } from "../../cos-simulator/src/command-line.ts";
import {
  columnsOf,
  contextCommands,
  cutRow,
  formatCommand,
  formatContext,
  isRule,
  listedRows,
  parseCommand,
  parseContext,
  quote,
  readProperties,
  scanWords,
  splitScript,
  splitWords,
  unquote,
} from "../src/syntax/index.ts";
import { hasBareQuestionMark } from "../src/syntax/words.ts";

const value = fc.string({ unit: fc.constantFrom(..." \"\\$?-#=>,./:'an1ö\u00a0😀"), maxLength: 8 });
const name = fc.stringMatching(/^[A-Za-z]\w{0,5}$/);
const mapOf = (values) => fc.array(fc.tuple(name, values), { maxLength: 3 }).map((entries) => new Map(entries));

describe("words", () => {
  test("each word has its place, and an assignment its name and value", () => {
    const line = ' set  "a=b" Note="x \\" y" -force -num=5 Empty=';
    const found = scanWords(line).map(({ start, end, kind, name, value }) => [
      line.slice(start, end),
      kind,
      name,
      value && line.slice(value.start, value.end),
    ]);
    expect(found).toEqual([
      ["set", "plain", undefined, undefined],
      ['"a=b"', "plain", undefined, undefined],
      ['Note="x \\" y"', "property", "Note", '"x \\" y"'],
      ["-force", "option", "force", undefined],
      ["-num=5", "option", "num", "5"],
      ["Empty=", "property", "Empty", ""],
    ]);
  });

  test("an unclosed quote is scanned to the end, hides no word from splitWords, and is not parsed", () => {
    const line = 'set Password="a b -force';
    expect(scanWords(line)[1]).toMatchObject({ name: "Password", value: { start: 13, end: 24 }, unclosedQuote: 13 });
    expect(splitWords(line)).toEqual(["set", 'Password="a', "b", "-force"]);
    expect(() => parseCommand(line)).toThrow("The quote at position 14 is not closed");
  });

  test("a line of megabytes is scanned", () => {
    expect(scanWords(`a="${'\\"'.repeat(1_000_000)}`)).toHaveLength(1);
  });
});

describe("quoting", () => {
  test.each([
    ["Servers/www", "Servers/www"],
    ["2001:db8::1,10.0.0.1-10.0.0.9", "2001:db8::1,10.0.0.1-10.0.0.9"],
    ["", '""'],
    ["-force", '"-force"'],
    ["#1", '"#1"'],
    ["why?", '"why?"'],
    ['a "b" \\ $1', '"a \\"b\\" \\\\ \\$1"'],
  ])("%j is written as %s", (text, typed) => expect(quote(text)).toBe(typed));

  test("a backslash that escapes nothing stays", () => expect(unquote('"CORP\\nina"')).toBe("CORP\\nina"));

  test.each(["a\ractivate", "a\n", "\t", "\x1b[A"])("%j cannot be written", (text) => {
    expect(() => quote(text)).toThrow("A value has a control character");
  });

  test("any value is one word that reads back, and presses no help key", async () => {
    const readsBack = (text) => {
      const typed = quote(text);
      expect(splitWords(typed).map(unquote)).toEqual([text]);
      expect(hasBareQuestionMark(typed)).toBe(false);
    };
    await fc.assert(fc.property(value, readsBack), propertyOptions(1000));
  });
});

describe("commands", () => {
  test("any command reads back, here and in the simulator", async () => {
    const commands = fc.record(
      {
        verb: name,
        words: fc.array(value),
        properties: mapOf(value),
        options: mapOf(fc.oneof(value, fc.constant(true))),
      },
      { noNullPrototype: true },
    );
    await fc.assert(
      fc.property(commands, (command) => {
        const line = formatCommand(command);
        expect(parseCommand(line)).toEqual(command);
        expect(simulatorReads(line)).toEqual({
          words: [command.verb, ...command.words],
          properties: command.properties,
          options: new Map([...command.options].map(([option, given]) => [option, given === true ? "" : given])),
        });
      }),
      propertyOptions(500),
    );
  });

  test("a list without quotes is one value, and the order is kept", () => {
    expect(formatCommand(parseCommand("  add IP4Group g  Members= a, b Comments= Index=1 -silent -force"))).toBe(
      'add IP4Group g Members="a, b" Comments="" Index=1 -silent -force',
    );
  });

  test("a name cannot carry another word, and the line has a limit", () => {
    expect(() => formatCommand({ verb: "set", properties: [["a -force b", "1"]] })).toThrow("not one word");
    expect(() => formatCommand({ verb: "set", options: [["a b", true]] })).toThrow("not one word");
    expect(() => formatCommand({ verb: "set", words: ["x".repeat(2048)] })).toThrow("the limit is 2048");
  });

  test("any context reads back, with one cc for each step", async () => {
    await fc.assert(
      fc.property(fc.array(fc.tuple(name, value), { maxLength: 4 }), (steps) => {
        const context = formatContext(steps);
        expect(parseContext(context)).toEqual(steps);
        expect(contextCommands(context).map((line) => parseCommand(line).words)).toEqual(steps);
      }),
      propertyOptions(300),
    );
    expect(() => formatContext([[]])).toThrow("empty");
  });

  test("a script keeps its line numbers, with any line ends and a byte order mark", () => {
    expect(splitScript("\ufeff# note\r\n\r\n  stats \rha\n")).toEqual([
      { number: 3, command: "stats" },
      { number: 4, command: "ha" },
    ]);
  });
});

describe("tables", () => {
  test("a rule is dashes or equals signs only", () => {
    expect([" ---  --", "====", "-", "", "- IPRule 1", "--More--"].filter(isRule)).toEqual([" ---  --", "===="]);
  });

  test.each([
    ["  lan   a b    1", ["lan", "a b", "1"]],
    ["* lan", ["* lan", "", ""]],
    ["  lan          1 and more", ["lan", "", "1 and more"]],
    ["  longer_name  1", ["longer_name", "", "1"]],
  ])("the row %j is cut by its rule", (row, cells) => {
    expect(cutRow(row, columnsOf("  ----  -----  --"))).toEqual(cells);
  });

  test("a list loses its headings and its spacing", () => {
    expect(listedRows("\n   Type    Object\n   ------  ------\n+  IPRule  3\n*  DNS\n")).toEqual([
      "+ IPRule 3",
      "* DNS",
    ]);
  });
});

describe("one object's properties", () => {
  const ROWS = ["     Name:  fw one", "  Version:  31            Read-only", "     Mode:  Read-only", " Comments:"];
  const HEADER = ["", "  Property  Value         Remarks", " ---------  ------------  ---------"];

  test.each([
    ["a header", [...HEADER, ...ROWS, "", "This object is disabled."].join("\n")],
    ["no header", ROWS.join("\r\n")],
  ])("are read with %s", (_, output) => {
    expect(readProperties(output)).toEqual([
      { name: "Name", value: "fw one" },
      { name: "Version", value: "31", remarks: "Read-only" },
      { name: "Mode", value: "Read-only" },
      { name: "Comments", value: "" },
    ]);
  });

  test.each([
    ["     Note:  a  Read-only", { value: "a  Read-only" }],
    ["     Note:  a             Required", { value: "a", remarks: "Required" }],
    ["     Note:  wider than its column", { value: "wider than its column" }],
    ["     Note:  wider than its column  Read-only", { value: "wider than its column", remarks: "Read-only" }],
    ["     Note:  folded\n            Name: x", { value: "folded\nName: x" }],
  ])("%j is one property", (row, expected) => {
    expect(readProperties([...HEADER, row].join("\n"))).toEqual([{ name: "Note", ...expected }]);
  });

  test("with no Remarks column, the value is the rest of the row", () => {
    expect(readProperties("Property  Value\n--------  -----\n   Note:  a  Read-only")).toEqual([
      { name: "Note", value: "a  Read-only" },
    ]);
  });
});
