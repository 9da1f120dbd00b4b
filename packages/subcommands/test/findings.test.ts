import { expect, test } from "vitest";
import { withoutKnown } from "../src/work/baseline.ts";
import { listFindings } from "../src/work/findings-text.ts";

const found = (detail, more) => ({
  kind: "exposed",
  severity: "high",
  type: "IPPolicy",
  name: "web",
  path: [{ type: "IPPolicy", name: "web" }],
  fix: "Narrow it.",
  detail,
  ...more,
});

test.each([
  [found("Expires in 12 days."), found("Expires in 1 day."), false],
  [found("Hidden by sat (3), 9(Old)/1(x), IPRule 4."), found("Hidden by sat (4), 10(Old)/2(x), IPRule 5."), false],
  [found("A.", { name: "IPPolicy 3", index: "3" }), found("A.", { name: "IPPolicy 4", index: "4" }), false],
  [found("Expires in 1 day."), found("Expired 1 day ago."), true],
  [found("Opens telnet (tcp/23)."), found("Opens telnet (tcp/23), SMB (tcp/445)."), true],
  [found("Opens (tcp/1-1024)."), found("Opens (tcp/1-9000)."), true],
  [found("A.", { severity: "medium" }), found("A."), true],
  [found("A.", { kind: "shadowed" }), found("B.", { kind: "shadowed", contradicted: true }), true],
  ...[
    ["192.0.2.7", "tcp/3389", false],
    ["anyone", "tcp/445", true],
  ].map(([from, ports, isNew]) => [
    found("A.", { exposes: [{ host: "10.0.0.5", ports: "tcp/3389", from: "anyone" }] }),
    found("B.", { exposes: [{ host: "10.0.0.5", ports, from }] }),
    isNew,
  ]),
])("what is new against a baseline: %#", (earlier, now, isNew) => {
  expect(withoutKnown([now], [earlier])).toEqual(isNew ? [now] : []);
});

test("an earlier finding excuses only one of two namesakes", () => {
  expect(withoutKnown([found("A."), found("A.")], [found("A.")])).toHaveLength(1);
});

test("the text has the worst first, and each fix once", () => {
  const low = found("Low.", { kind: "unused", severity: "low", fix: "Delete it." });
  const other = found("C.", { fix: "Close it." });
  expect(listFindings([low, found("A."), other, found("B."), other], false)).toEqual([
    "exposed (4): high. Fix: Narrow it.",
    "  IPPolicy web: A.",
    "  IPPolicy web: B.",
    "  IPPolicy web: C. Fix: Close it.",
    "  IPPolicy web: C.",
    "unused (1): low. Fix: Delete it.",
    "  IPPolicy web: Low.",
  ]);
});
