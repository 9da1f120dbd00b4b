// How the objects of `block` are told from all others. Their names may be taken or cut short, so each has a comment.

import { FILTER_PROPERTIES } from "../policy/model/filter.ts";
import type { Rule } from "../policy/model/rule.ts";
import { itemsOf, textOf } from "../tree/properties.ts";
import type { ConfigObject } from "../tree/tree.ts";

/** The group that the rules name. The names of its parts, and of each feed's group, go on after an underscore. */
export const BLOCK_GROUP = "blocked";

const BLOCK_NAME = new RegExp(`(?:^|/)${BLOCK_GROUP}(?:_[^/]*)?$`);

/** Other jobs go by the name, with or without its folder, so that they also respect a block that has lost its comments. */
export function isBlockGroup(name: string): boolean {
  return BLOCK_NAME.test(name);
}

export function isBlockRule({ entry: { object }, action }: Rule): boolean {
  const names = [FILTER_PROPERTIES.source, FILTER_PROPERTIES.destination].flatMap((key) => itemsOf(object, key));
  return action === "deny" && names.some(isBlockGroup);
}

/** A list's `group` holds each `part`, or groups of `parts`. A rule goes by its IP version. */
export type BlockRole = "group" | "parts" | "part" | "IPv4" | "IPv6";

interface BlockMark {
  role: BlockRole;
  feed?: string | undefined;
}

const MARK = /\bclavister-block\/1\/(\w+)(?:\/([\w.%-]+))?(?!\S)/;

export function blockComment({ role, feed }: BlockMark): string {
  const mark = `clavister-block/1/${role}`;
  if (feed === undefined) return mark;
  return `${mark}/${encodeURIComponent(feed).replace(/[!'()*~]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`)}`;
}

export function isBareBlockComment(comment: string): boolean {
  return MARK.exec(comment)?.[0] === comment;
}

/** Other words may stand beside it in the comment. */
export function blockMarkOf(object: ConfigObject): BlockMark | undefined {
  const [, role, feed] = MARK.exec(textOf(object, "Comments") ?? "") ?? [];
  try {
    return role ? { role: role as BlockRole, feed: feed && decodeURIComponent(feed) } : undefined;
  } catch {
    return undefined;
  }
}
