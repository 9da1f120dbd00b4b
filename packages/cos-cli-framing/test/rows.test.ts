import { expect, test } from "vitest";
import { readTable } from "../src/syntax/index.ts";

const cellsOf = (...lines) => readTable(lines.join("\n"))?.map(({ cells }) => cells);
const HEADER = ["   Name   Address     Comments", "   -----  ----------  --------"];

test("a table is cut by its rule, with spaces in cells, empty cells, flags and a last column that runs on", () => {
  expect(
    cellsOf("IP4Address", "", ...HEADER, "   a b                two  spaces, and more", "+  c      192.0.2.1"),
  ).toEqual([
    { Name: "a b", Address: "", Comments: "two  spaces, and more" },
    { Flags: "+", Name: "c", Address: "192.0.2.1", Comments: "" },
  ]);
  expect(cellsOf(...HEADER)).toEqual([]);
});

test("a listing of one object has a row for each property", () => {
  expect(cellsOf("  Property  Value", " ---------  -----", "     Name:  wan", " Comments:")).toEqual([
    { Property: "Name", Value: "wan" },
    { Property: "Comments", Value: "" },
  ]);
});

test.each([
  ["prose", ["Uptime : 3 days", "CPU -- 2%"]],
  ["an underlined title", ["Session status", "--------------", "Active : 3"]],
  ["a cell that crosses a column", [...HEADER, "   a_long_name 192.0.2.1"]],
  ["collapsed spaces", ["Name Address Metric", "-------- ---------- ------", "lan 192.0.2.1 100"]],
  ["a folded value", [...HEADER, "   a      192.0.2.1,", "          192.0.2.2"]],
  ["two tables", [...HEADER, "   a      192.0.2.1", "", ...HEADER, "   b      192.0.2.2"]],
  ["a repeated title", ["IP   IP", "---  ---", "a    b"]],
])("%s gives no rows", (_, lines) => {
  expect(cellsOf(...lines)).toBeUndefined();
});
