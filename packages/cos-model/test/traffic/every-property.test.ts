import { expect, test } from "vitest";
import { compareTraffic } from "../../src/index.ts";
import { defaultOf, KNOWN_TYPES, propertyOf, roleOf, typeOf } from "../../src/schema/schema.ts";
import { backupOf } from "./office.ts";
import { CANNOT_SHOW, EDITS, FIXTURES, LAST_RULES, OBJECTS } from "./property-fixtures.ts";

const WITHOUT_BEARING = ["none", "note", "unknown"];
const pairsIn = (text) => Object.fromEntries([...text.matchAll(/(\S+?)=(\S*)/g)].map(([, key, value]) => [key, value]));

/** A family such as `AV_*` is tried by one made-up member, and so are the properties that a profile does not list. */
function bearingProperties(type) {
  const { properties = {}, unlisted } = typeOf(type);
  return [...Object.keys(properties).flatMap((names) => names.split(" ")), ...(unlisted ? ["*"] : [])]
    .map((name) => name.replace("*", "Other"))
    .filter((name) => !WITHOUT_BEARING.includes(propertyOf(type, name).bearing));
}

function shows(type, property) {
  const { value: kind, switchedBy } = propertyOf(type, property);
  const [own, around = ["@"]] = FIXTURES[type];
  const [given, needs = ""] = (EDITS[`${type}.${property}`] ?? EDITS[property] ?? "").split(/ ?\bwith /);
  const before = { ...pairsIn(own), ...(switchedBy && { [switchedBy]: "True" }), ...pairsIn(needs) };
  const isOn = (before[property] ?? defaultOf(type, property)) === "True";
  const value = given || { switch: isOn ? "False" : "True", unknown: "7", number: "7" }[kind];
  expect(value, `EDITS needs a value for ${type}.${property}`).toBeDefined();
  const [old, current] = [before, { ...before, [property]: value }].map((properties) => {
    const pairs = Object.entries(properties).flatMap(([key, each]) => (each ? `${key}=${each}` : []));
    const line = `${typeOf(type).naming === "singleton" ? `set ${type}` : `add ${type} Name=it`} ${pairs.join(" ")}`;
    return backupOf([OBJECTS, around.map((each) => (each === "@" ? line : each)), LAST_RULES]);
  });
  return compareTraffic(old, current).lines.some(({ aside }) => !aside);
}

const excuseFor = (type, property) => [`${type}.${property}`, property].find((key) => key in CANNOT_SHOW);
const TYPES = KNOWN_TYPES.filter((type) => bearingProperties(type).length > 0);

test.each(TYPES.filter((type) => roleOf(type) !== "setup"))("each property of %s with a bearing shows", (type) => {
  expect(FIXTURES, "a type with a bearing needs a fixture").toHaveProperty(type);
  const properties = bearingProperties(type);
  expect(properties.filter((property) => !shows(type, property))).toEqual(
    properties.filter((property) => excuseFor(type, property)),
  );
});

test("only a pipe rule has a filter and yet is no part of the outcome, since it only shapes bandwidth", () => {
  expect(TYPES.filter((type) => roleOf(type) === "setup")).toEqual(["PipeRule"]);
});

test("each excuse is for a property of the schema", () => {
  const used = TYPES.flatMap((type) => bearingProperties(type).map((property) => excuseFor(type, property)));
  expect(Object.keys(CANNOT_SHOW).filter((key) => !used.includes(key))).toEqual([]);
});
