import { describe, expect, test } from "vitest";
import { compareTraffic, effectsOf, formatPath, Policy } from "../../src/index.ts";
import { rule, site, trace } from "./site.ts";

const SSH = "Service=ssh";
const unnamed = (properties) => rule("x", properties).replace("Name=x ", "");
const inside = (context, ...lines) => [`cc ${context}`, ...lines, "cc /"];
const folder = (name, ...lines) => [`add IPRuleFolder Name=${name}`, ...inside(`IPRuleFolder ${name}`, ...lines)];

describe("an answer names an object with its folders", () => {
  const OUT = "192.168.1.5 198.51.100.9 tcp/443";
  const toGuests = (...lines) => [
    "add IPRuleSet guests",
    ...inside("IPRuleSet guests", ...lines),
    rule("go", "RuleSet=guests", "GotoRule"),
  ];

  test.each([
    [[rule("a")], "IPPolicy 1(a)", "a (1)", "a"],
    [[unnamed()], "IPPolicy 1", "IPPolicy 1", "IPPolicy 1"],
    [folder("F", rule("a")), "IPPolicy 1(F)/1(a)", "1(F)/1(a)", "1(F)/1(a)"],
    [folder("F", unnamed()), "IPPolicy 1(F)/1", "IPPolicy 1(F)/1", "IPPolicy 1(F)/1"],
    [toGuests(rule("a")), "IPPolicy guests/1(a)", "guests/1(a)", "guests/1(a)"],
  ])("%#", (lines, printed, inSentence, inTraffic) => {
    const configuration = site(lines, rule("late"));
    const policy = new Policy(configuration);
    const { path, reason } = trace(configuration, OUT);
    expect([formatPath(path), reason]).toEqual([printed, `Allowed by ${inSentence}.`]);
    expect(policy.uses("https").map((use) => formatPath(use.path))).toContain(printed);
    expect(policy.audit({ kinds: ["shadowed"] })[0].detail).toContain(lines.length > 4 ? "go (1)" : inSentence);
    expect(compareTraffic(site(), site(lines)).opens[0].text).toContain(`tcp/443 (${inTraffic})`);
  });
});

describe("a finding is new if the same object did not have it", () => {
  const [web, shell] = [rule("web"), rule("shell", SSH)];
  const denyWeb = rule("deny", "Action=Deny");
  const broken = (name, network) => rule(name, `SourceNetwork=${network}`);

  test.each([
    [
      "its namesake was shadowed already",
      [shell, rule("twin", SSH), rule("twin")],
      [denyWeb, shell, rule("twin", SSH), rule("twin")],
      ["IPPolicy 4(twin)"],
    ],
    [
      "its namesake in another folder was shadowed already",
      [shell, ...folder("A", rule("twin", SSH)), ...folder("B", rule("twin"))],
      [denyWeb, shell, ...folder("A", rule("twin", SSH)), ...folder("B", rule("twin"))],
      ["IPPolicy 4(B)/1(twin)"],
    ],
    ["it has no name, and its number shifts", [web, unnamed()], [shell, web, unnamed()], []],
    [
      "it has no name, and takes the number of a shadowed rule",
      [shell, unnamed(), unnamed(SSH)],
      [denyWeb, shell, unnamed(), unnamed(SSH)],
      ["IPPolicy 3"],
    ],
    ["it is renamed", [web, rule("old")], [web, rule("new")], []],
    ["it is moved, and still shadowed", [web, rule("a"), shell], [web, shell, rule("a")], []],
    ["it is moved behind its cover", [web, rule("a")], [rule("a"), web], ["IPPolicy 2(web)"]],
    ["it is moved into a folder", [web, rule("a")], [web, ...folder("F", rule("a"))], []],
    ["its folder shifts", [web, ...folder("F", unnamed())], [shell, web, ...folder("F", unnamed())], []],
    ["its folder is renamed", [web, ...folder("F", rule("a"))], [web, ...folder("G", rule("a"))], []],
    ["it is a copy of a shadowed rule", [web, rule("a")], [web, rule("a"), rule("a")], ["IPPolicy 3(a)"]],
    ["it lacks the same object as before", [broken("a", "gone")], [shell, broken("a", "gone")], []],
    ["it lacks another object", [broken("a", "gone")], [broken("a", "lost")], ["IPPolicy 1(a)"]],
  ])("%s", (_, before, after, expected) => {
    const found = effectsOf(site(before), site(after)).findings.filter(({ kind }) => kind !== "unused");
    expect(found.map(({ path }) => formatPath(path))).toEqual(expected);
  });
});
