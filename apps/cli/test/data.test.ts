import { expect, test } from "vitest";
import { startRig } from "./rig.ts";

const resultsOf = ({ stdout }) => JSON.parse(stdout).results;

test("--json has rows for tables and listings, redacted like the text, and none for other output", async () => {
  await using rig = await startRig();
  const run = await rig.cli("run", "--json", "routes", "show PSK branch_psk", "show PSK", "about");
  const [routes, listing, table, about] = resultsOf(run);
  expect(routes.rows).toContainEqual(expect.objectContaining({ Network: "0.0.0.0/0", Gateway: "203.0.113.1" }));
  expect(listing.rows).toContainEqual(expect.objectContaining({ Property: "PSKAscii", Value: "[REDACTED]" }));
  expect(table.rows).toMatchObject([{ Name: "branch_psk" }]);
  expect(about).not.toHaveProperty("rows");
  expect(run.stdout).not.toContain("Glacier");
});

test("--match keeps matching lines under their header, counts the rest, and cannot find a secret", async () => {
  await using rig = await startRig();
  const [routes] = resultsOf(await rig.cli("run", "--json", "--match", "DMZ", "routes"));
  expect(routes).toMatchObject({
    output: expect.stringMatching(/^Flags .*\n-----.*\n +192\.0\.2\.0\/24 +dmz +100$/),
    rows: [{ Iface: "dmz" }],
    notes: ["match left out 4 of 7 lines."],
  });
  const [hit, miss] = await Promise.all(
    ["Glacier", "Nothing"].map((text) => rig.cli("run", "--json", "--match", text, "show PSK branch_psk")),
  );
  expect(hit.stdout).toBe(miss.stdout);
});

test.each([
  [["log", "--config", "%USERPROFILE%/clavister.json"], {}],
  [["audit", "--from", "%USERPROFILE%/config.bak"], {}],
  [["run", "about"], { CLAVISTER_STATE_DIR: "%USERPROFILE%/state" }],
])("%j with %j refuses the variable in the path, and points to ~", async (args, env) => {
  await using rig = await startRig();
  Object.assign(rig.processOptions.env, env);
  expect(await rig.cli(...args)).toMatchObject({ code: 3, stderr: expect.stringMatching(/^not sent.*~/) });
});
