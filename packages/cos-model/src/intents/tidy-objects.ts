import { canBeRetyped } from "../plan/steps.ts";
import { alikeObjects, inertObjects } from "../policy/audit/objects.ts";
import type { Catalogue, Entry } from "../policy/model/catalogue.ts";
import { defaultOf, propertyOf } from "../schema/schema.ts";
import { itemsOf, textOf } from "../tree/properties.ts";
import { createObject } from "../tree/tree.ts";
import type { Draft } from "./draft.ts";
import type { Holds } from "./tidy-holds.ts";
import { type Kept, type Reason, type Verdicts, verdictsOf } from "./tidy-verdicts.ts";

/** We do not know how long a comment may be, so two are joined only while they stay short. */
const LONGEST_JOINED_COMMENT = 255;

/** `entry` gives way to `survivor`, which then has these comments. */
export interface Merge {
  entry: Entry;
  survivor: Entry;
  comments: string;
}

export function judgeUnused(catalogue: Catalogue, holds: Holds): Verdicts {
  return verdictsOf(
    inertObjects(catalogue).flatMap((entry) => {
      const users = holds.references.to(entry);
      if (users.some(({ from, kind }) => kind && !from.off)) return [];
      const named = users.length > 0 ? "named-by-disabled" : undefined;
      return { kind: "unused", entry, reason: holds.againstDeleting(entry) ?? named };
    }),
  );
}

export function judgeDuplicates(catalogue: Catalogue, holds: Holds): { merges: Merge[]; kept: Kept[] } {
  const merges: Merge[] = [];
  const kept: Kept[] = [];
  const againstReplacing = (entry: Entry): Reason | undefined => {
    const users = holds.references.to(entry).map(({ from }) => from);
    if (users.some(holds.isPredefined)) return "predefined";
    return holds.againstDeleting(entry) ?? (users.some(({ off }) => off) ? "named-by-disabled" : undefined);
  };
  const weightOf = (entry: Entry): number =>
    againstReplacing(entry) ? Number.MAX_SAFE_INTEGER : holds.references.to(entry).length;

  for (const alike of alikeObjects(catalogue).flatMap((all) => [...Map.groupBy(all, settingsOf).values()])) {
    if (alike.length < 2) continue;
    const free: Entry[] = [];
    for (const entry of alike) {
      const reason = holds.againstSharing(entry);
      if (reason) kept.push({ reason, entry });
      else free.push(entry);
    }
    // The one that must stay survives, or else the one that most things name.
    const [survivor, ...copies] = free.sort((a, b) => weightOf(b) - weightOf(a));
    if (!survivor) continue;
    let comments = commentsOf(survivor);
    for (const entry of copies) {
      const joined = join(comments, commentsOf(entry));
      const canMove = !holds.isPredefined(survivor) && canBeComment(joined);
      const reason = againstReplacing(entry) ?? (joined === comments || canMove ? undefined : "commented");
      if (reason) {
        kept.push({ reason, entry });
        continue;
      }
      comments = joined;
      merges.push({ entry, survivor, comments });
    }
  }
  return { merges, kept };
}

export function merge(draft: Draft, { references }: Holds, merges: readonly Merge[]): void {
  for (const { entry, survivor, comments } of merges) {
    for (const { from, property, text } of references.to(entry)) {
      const user = draft.copyOf(from);
      const spelling = references.to(survivor)[0]?.text ?? survivor.name;
      const items = itemsOf(user, property).map((item) => (item === text ? spelling : item));
      user.properties[property] = [...new Set(items)].join();
    }
    if (comments !== "") draft.copyOf(survivor).properties.Comments = comments;
  }
  for (const { entry } of merges) draft.remove(entry);
}

/** What an object says beside its value, such as a tag. */
function settingsOf({ object }: Entry): string {
  const { type, properties } = object;
  const settings = Object.keys(properties).filter((property) => {
    const { bearing, isFixed } = propertyOf(type, property);
    const isOwn = property === "Name" || property === "Comments" || isFixed;
    return !isOwn && bearing !== "matching" && properties[property] !== defaultOf(type, property);
  });
  return JSON.stringify(settings.sort().map((property) => [property, properties[property]]));
}

function commentsOf({ object }: Entry): string {
  return textOf(object, "Comments") ?? "";
}

function join(comments: string, more: string): string {
  if (more === "" || comments.split("; ").includes(more) || comments === more) return comments;
  return comments === "" ? more : `${comments}; ${more}`;
}

function canBeComment(text: string): boolean {
  return text.length <= LONGEST_JOINED_COMMENT && canBeRetyped(createObject("", { Comments: text }));
}
