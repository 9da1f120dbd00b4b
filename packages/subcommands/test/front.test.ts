import { runProcess } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { complete, describeUsage, fold, offered, parseArguments, parseLine } from "../src/front.ts";

const SHELL = { starter: "cli", prefix: "clavister " };
const CHAT = { starter: "person", prefix: "/clavister " };

test.each([
  [["run", "--firewall=hq", "--context", "A a", "show X"], 'run hq --context "A a" show X'],
  [["run", "--all", "--file", "C:\\my scripts\\a.sgs"], 'run --all --file "C:\\my scripts\\a.sgs"'],
  [["run", "--firewall", "hq", "--file", "a.sgs"], "run hq --file a.sgs"],
  [["apply", "--firewall", "hq", "--yes"], "apply hq --yes"],
  [["diff", "--firewall", "hq", "./a.bak"], "diff hq ./a.bak"],
])("a shell and a chat understand %j alike", (args, line) => {
  expect(parseLine(CHAT, line, ["hq"])).toEqual(parseArguments(SHELL, args));
});

test.each([
  [["run", "--context", "", "show"], 'run --context "" show', "It is empty"],
  [["run", "--context", "--all", "show"], "run --context --all show", "It is empty"],
  [["apply", "--all"], "apply --all", '"apply" has no option --all.'],
  [["run", "--firewal", "hq", "stats"], "run --firewal hq stats", "no option --firewal. Did you mean --firewall?"],
  [["backup", "--Hunter-2"], "backup --Hunter-2", /^Those arguments do not fit(?!.*Hunter)/s],
  [["apply", "--yes=no"], "apply --yes=no", "takes no value"],
  [["backup", "--all", "--firewall", "hq"], "backup hq --all", "cannot be used with"],
  [["diff", "a/", "b/", "c/"], "diff a/ b/ c/", "do not fit"],
])("a shell and a chat refuse %j alike", (args, line, problem) => {
  expect(() => parseArguments(SHELL, args)).toThrow(problem);
  expect(() => parseLine(CHAT, line, ["hq"])).toThrow(problem);
});

test("a front end offers only what its user may start, each with help and completion", () => {
  expect(() => parseArguments(SHELL, ["logins"])).toThrow("no such subcommand");
  for (const [name, { summary }] of offered(CHAT)) {
    expect(describeUsage(CHAT)).toContain(summary);
    expect(parseLine(CHAT, `${name} --help`, []).help).toContain(`Usage: /clavister ${name}`);
    expect(complete(CHAT, name.slice(0, -1), [])).toContainEqual(expect.objectContaining({ value: name }));
  }
  expect(complete(CHAT, "backup h", ["hq", "lab"]).map(({ value }) => value)).toEqual(["backup hq"]);
  expect(complete(CHAT, "apply --ne", []).map(({ value }) => value)).toEqual(["apply --new-settings"]);
});

test("the help lists each subcommand under its job, and so does the completion", () => {
  const jobsIn = (menu) =>
    describeUsage(menu)
      .split("\n\n")
      .slice(1, -1)
      .map((group) => group.replace(/\n {2}(\w+) .*/g, " $1"));
  expect(jobsIn(CHAT)).toEqual([
    "Ask trace reach uses audit usage report",
    "Change allow deny block publish retire tidy tunnel plan deploy changes apply run export",
    "Look back diff history revert rollback log",
    "Operate health backup doctor status connect disconnect reload",
    "Set up logins forget secret list import",
  ]);
  expect(jobsIn(SHELL).slice(3)).toEqual(["Operate health backup doctor mcp", "Set up secret list import"]);
  expect(complete(CHAT, "help ro", [])).toEqual([
    { value: "help rollback", label: "rollback", description: expect.stringMatching(/^look back · Undo/) },
  ]);
  expect(complete(CHAT, "health --format n", ["north"]).map(({ label }) => label)).toEqual(["nagios"]);
});

test.each([58, 118])("all help fits %i columns, and loses no word", (width) => {
  for (const menu of [SHELL, CHAT]) {
    for (const name of ["", ...offered(menu).keys()]) {
      const help = describeUsage(menu, name);
      const folded = fold(help, width);
      expect(folded.split("\n").filter(({ length }) => length > width)).toEqual([]);
      expect(folded.split(/\s+/)).toEqual(help.split(/\s+/));
    }
  }
});

test.each([
  [
    "a row goes on below its last column",
    "  a   one two three four five six seven",
    "  a   one two three four five\n      six seven",
  ],
  [
    "other text goes on a step further in",
    " one two three four five six seven",
    " one two three four five six\n   seven",
  ],
  [
    "a wide row gives up its columns",
    "first            second cell  the third cell",
    "first  second cell\n  the third cell",
  ],
  ["a word stays whole", `in ${"x".repeat(31)} now`, `in\n${"x".repeat(31)}\n  now`],
])("in a narrow terminal, %s", (_, text, folded) => {
  expect(fold(text, 30)).toBe(folded);
});

test("a traffic operand is completed with the names of the chosen firewall", () => {
  const namesOf = (firewall) => ({
    places: firewall === "hq" ? ["hq_net"] : ["lan_net", "lan x"],
    services: ["https"],
  });
  const values = (typed) => complete(CHAT, typed, ["hq"], namesOf).map(({ value }) => value);
  expect(values("reach la")).toEqual(["reach lan_net"]);
  expect(values("reach hq internet dmz,h")).toEqual(["reach hq internet dmz,hq_net"]);
  expect(values("trace --in lan a b h")).toEqual(["trace --in lan a b https"]);
});

test("the list loads without the work", async () => {
  const script = `
    import { registerHooks } from "node:module";
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    await import(${JSON.stringify(new URL("../src/front.ts", import.meta.url))});`;
  const { stdout } = await runProcess(process.execPath, ["--input-type=module", "-e", script]);
  expect(stdout).toContain("list.ts");
  expect(stdout).not.toMatch(/src\/work\/|cos-client|node_modules/);
});
