import { temporaryDirectory } from "@pi-clavister/test-kit";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { toCsv } from "../src/index.ts";
import { HOSTILE, reviewOffice } from "./office.ts";

test("a spreadsheet gets each rule resolved, and no formula", async () => {
  using directory = temporaryDirectory();
  const chapters = [
    { name: "hq", review: await reviewOffice(directory.path) },
    { name: "b07", failure: "No answer." },
  ];
  const rows = parse(toCsv(chapters), { columns: true });
  const named = (name) => rows.find((row) => row.name === name);
  expect(rows).toHaveLength(13);
  expect(named("lan_https")).toMatchObject({
    firewall: "hq",
    "source addresses": "192.168.1.0/24",
    ports: "tcp/443",
    hits: "1",
  });
  expect(named("grouped")["source addresses"].split(", ")).toHaveLength(20);
  expect(named("grouped")).toMatchObject({
    comment: `'${HOSTILE.replace("\u202e", "\ufffd")}`,
    "without hits": "unused",
  });
  expect(named("modern").state).toBe("disabled");
  expect(rows.at(-1)).toMatchObject({ firewall: "b07", state: "not read", comment: "No answer." });
});
