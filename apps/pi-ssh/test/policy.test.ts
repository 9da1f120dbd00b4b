import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryDirectory } from "@pi-clavister/test-kit";
import { afterEach, expect, test, vi } from "vitest";
import { readCollapseSetting } from "../src/collapse-setting.ts";
import { Gate } from "../src/gate.ts";
import { isPrivileged, Policy } from "../src/policy.ts";

const target = { id: "a", name: "a", user: "me", address: "me@a:22", settings: {} };

afterEach(() => vi.useRealTimers());

test.each([
  "sudo id",
  "/usr/bin/sudo id",
  "echo `sudo id`",
  "'su'do id",
  "s\\udo id",
  "su\\\ndo id",
  "a|su -",
  "doas id",
  "pkexec id",
  "run0 id",
])("%j is privileged", (command) => expect(isPrivileged(target, command, false)).toBe(true));

test.each(["cat /etc/sudoers", "sum issue", "ls /usr"])("%j is not privileged", (command) => {
  expect(isPrivileged(target, command, false)).toBe(false);
});

test("the sudo flag and a superuser's login are privileged", () => {
  const users = ["root", "CORP\\Administrator", "rooted"];
  expect(users.map((user) => isPrivileged({ user }, "ls", false))).toEqual([true, true, false]);
  expect(isPrivileged(target, "ls", true)).toBe(true);
});

/** Makes calls whose dialogs nobody answers. */
function unattended(policy) {
  const [events, notices] = [[], []];
  const ui = {
    notify: (text) => notices.push(text),
    custom: (create) => new Promise((done) => create({ requestRender() {} }, {}, {}, done)),
  };
  const bus = { emit: (_name, { active }) => events.push(active) };
  const proposal = { target, title: "", fields: [], subject: "ls", alwaysAsks: false };
  return { events, notices, approve: (signal) => new Gate(proposal, policy, { ui }, bus).approve(signal) };
}

test("a window lasts 15 minutes however much it is used, for its own target only", async () => {
  vi.useFakeTimers();
  const policy = new Policy();
  const { approve, notices } = unattended(policy);
  policy.openWindow(target);
  expect([policy.judge({ id: "b" }, false), policy.judge(target, true)]).toEqual(["ask", "ask"]);
  for (let minute = 0; minute < 15; minute++) {
    await approve();
    vi.advanceTimersByTime(60_000);
  }
  expect(notices).toHaveLength(15);
  expect(policy.judge(target, false)).toBe("ask");
});

test("an unanswered dialog denies after 60 s, and an abort closes it", async () => {
  vi.useFakeTimers();
  const policy = new Policy();
  const { approve, events } = unattended(policy);
  const denial = approve().catch((error) => error.message);
  await vi.advanceTimersByTimeAsync(59_999);
  expect(events).toEqual([true]);
  await vi.advanceTimersByTimeAsync(1);
  expect(await denial).toBe("Denied: nobody answered within 60 s.");

  const abort = new AbortController();
  const aborted = approve(abort.signal);
  abort.abort();
  await expect(aborted).rejects.toThrow("Cancelled");
  expect([events, policy.windows()]).toEqual([[true, false, true, false], []]);
});

test.each([
  [undefined, { delayMs: 10_000 }],
  ['\uFEFF{"collapse": {"delaySec": 2.5, "tools": {"bash": false}}}\r\n', { delayMs: 2500 }],
  ['{"collapse": {"tools": {"ssh": false}}}', {}],
  ['{"collapse": {"enabled": false}}', {}],
  [
    '{"collapse": {"delaySec": "soon"}}',
    { delayMs: 10_000, problem: expect.stringContaining("delaySec must be a number") },
  ],
  ["{", { delayMs: 10_000, problem: expect.stringContaining("not valid JSON") }],
])("pix.json %j", (text, expected) => {
  using directory = temporaryDirectory();
  if (text) writeFileSync(join(directory.path, "pix.json"), text);
  expect(readCollapseSetting(directory.path)).toEqual(expected);
});
