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
  expect(rows).toHaveLength(15);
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
  expect(named("aside")).toMatchObject({
    "source interface": "inner (lan, branch_vpn)",
    "source addresses": "192.168.1.30, perhaps 192.168.7.0/25, who is logged in (UserAuthGroups of staff)",
  });
  expect(named("modern").state).toBe("disabled");
  expect(rows.at(-1)).toMatchObject({ firewall: "b07", state: "not read", comment: "No answer." });
});

test("a list that is too long for a spreadsheet's cell says what it leaves out", async () => {
  using directory = temporaryDirectory();
  const review = await reviewOffice(directory.path);
  const [rule] = review.rules;
  const values = Array.from({ length: 5000 }, (_, at) => `10.${at >> 8}.${at & 255}.0/25`).join();
  review.rules = [{ ...rule, source: { ...rule.source, values } }];
  const [{ "source addresses": cell }] = parse(toCsv([{ name: "hq", review }]), { columns: true });
  expect(cell.length).toBeLessThan(32_768);
  expect(cell).toMatch(/^10\.0\.0\.0\/25, .*\.0\/25, and more: the page and --json have all 5000$/);
});
