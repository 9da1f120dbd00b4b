import { type Ranges, unite } from "../../sets/ranges.ts";
import type { Entry } from "../model/catalogue.ts";
import { internetLines, internetOf } from "../model/internet.ts";
import type { Model } from "../model/model.ts";
import type { Rule } from "../model/rule.ts";
import type { Both } from "./both.ts";
import { RuleKeys } from "./rule-keys.ts";
import { findSuspects, type Region, regionsOf, type Suspect } from "./suspects.ts";

/** Two models, and what differs between them. */
export interface Comparison {
  models: Both<Model>;
  keys: RuleKeys;
  regions: Region[];
  suspects: Suspect[];
  /** The rules that were added, removed, moved or edited, on either side. */
  changed: ReadonlySet<Entry>;
  /** For a rule that keeps its place, the same rule on the other side. */
  partners: ReadonlyMap<Rule, Rule>;
  /** The interfaces with a default route that are no VPN, on either side. */
  lines: ReadonlySet<number>;
  internet: Ranges;
}

/** The models must share their interface numbers. */
export function comparisonOf(models: Both<Model>): Comparison {
  const regions = regionsOf(models);
  const keys = new RuleKeys(models);
  const lines = new Set(models.flatMap(internetLines));
  const internet = unite(models.map((model) => internetOf(model, lines)));
  return { models, keys, regions, ...findSuspects(models, regions, keys), lines, internet };
}
