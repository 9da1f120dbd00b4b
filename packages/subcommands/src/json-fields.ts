// The fields of `--json` that several subcommands share.

export const TRAFFIC_FIELDS = [
  "opens",
  "closes",
  "redirects",
  "treats",
  "links",
  "unknownTraffic",
  "trafficComplete",
  "risks",
  "loginRisks",
];

export const PLAN_FIELDS = [
  "changes",
  ...TRAFFIC_FIELDS,
  "replay",
  "findings",
  "possibleUses",
  "invalidValues",
  "unlistedNames",
  "deadRules",
  "misses",
  "commands",
  "blockers",
  "cannotRebuild",
  "cannotUndo",
  "keys",
  "notes",
  "shortfalls",
];
