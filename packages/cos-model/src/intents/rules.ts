import { FILTER_PROPERTIES, type Field } from "../policy/model/filter.ts";
import type { Model } from "../policy/model/model.ts";
import { type ConfigObject, createObject } from "../tree/tree.ts";
import type { Draft, Position } from "./draft.ts";

export interface NewRule {
  /** The name that is wished for. */
  name: string;
  action: "allow" | "nat" | "deny";
  /** The names of objects. */
  filter: Record<Field, string>;
  /** Further properties, which come before those of the action. */
  more?: Record<string, string>;
  /** That of most of the site's rules, if left out. */
  type?: keyof typeof ACTIONS;
}

/** Without a word on translation, a policy of some versions uses NAT of its own accord. */
const ACTIONS = {
  IPPolicy: {
    allow: { SourceAddressTranslation: "None" },
    nat: { SourceAddressTranslation: "NAT" },
    deny: { Action: "Deny" },
  },
  IPRule: { allow: { Action: "Allow" }, nat: { Action: "NAT" }, deny: { Action: "Drop" } },
};

/** The kind of rule that the site has most of. */
export function ruleTypeOf({ catalogue }: Model): keyof typeof ACTIONS {
  return catalogue.enabled("IPRule").length > catalogue.enabled("IPPolicy").length ? "IPRule" : "IPPolicy";
}

/** A message is a comment only if every firewall takes it as it is. The history has it in any case. */
export function commentFor(message: string | undefined): Record<string, string> {
  return message && /^[\w .,:;#()/+-]{1,100}$/.test(message) ? { Comments: message.trim() } : {};
}

export function addRule(draft: Draft, wish: NewRule, position: Position): ConfigObject {
  const { name, action, filter, more, type = ruleTypeOf(draft.model) } = wish;
  const fields = Object.entries(FILTER_PROPERTIES).map(([field, property]) => [property, filter[field as Field]]);
  const rule = createObject(type, {
    Name: draft.takeName(name),
    ...Object.fromEntries(fields),
    ...ACTIONS[type][action],
    ...more,
  });
  draft.insert(rule, position);
  return rule;
}
