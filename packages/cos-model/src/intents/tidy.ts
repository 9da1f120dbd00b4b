// Each removal may make another thing needless, so `tidy` looks again until it finds nothing that can go.
import { isFolder } from "../policy/model/catalogue.ts";
import { momentOf } from "../policy/model/schedules.ts";
import { Policy } from "../policy/policy.ts";
import type { Configuration } from "../tree/tree.ts";
import { Draft } from "./draft.ts";
import type { IntentContext, Proposal } from "./intent.ts";
import { prove } from "./proof.ts";
import { Holds } from "./tidy-holds.ts";
import { type Removed, tidyNotes } from "./tidy-notes.ts";
import { judgeDuplicates, judgeUnused, merge } from "./tidy-objects.ts";
import { RuleJudge } from "./tidy-rules.ts";
import { type Kept, type Removal, TIDY_KINDS, type TidyKind } from "./tidy-verdicts.ts";

export interface TidyIntent {
  kind: "tidy";
  /** All of them if left out. */
  kinds?: readonly TidyKind[] | undefined;
  /** The notes give every name, however many there are. */
  listsAll?: boolean;
}

/** A schedule goes by the firewall's clock, which may lag behind this computer's. */
const CLOCK_MARGIN_MS = 24 * 60 * 60 * 1000;

class Tidying {
  policy: Policy;
  readonly removed: Removed[] = [];
  readonly #kinds: ReadonlySet<TidyKind>;
  readonly #context: IntentContext;
  #holds: Holds;

  constructor(configuration: Configuration, kinds: readonly TidyKind[], context: IntentContext) {
    this.#kinds = new Set(kinds);
    this.#context = context;
    [this.policy, this.#holds] = this.#read(configuration);
  }

  /** Returns what stays. */
  run(): Kept[] {
    for (;;) {
      const [judge, keptRules] = this.#tidyRules();
      const merged = this.#merges();
      const keptObjects = this.#tidyObjects();
      // Two rules may do the same only once they name the same service.
      if (this.#merges() === merged) return [...keptRules, ...judge.lookAlikes(this.#kinds), ...keptObjects];
    }
  }

  #tidyRules(): [RuleJudge, Kept[]] {
    for (;;) {
      const judge = new RuleJudge(this.policy.model, this.#holds, momentOf(this.#context.now, false));
      const { removals, kept } = judge.judge(this.#kinds);
      if (removals.length === 0) return [judge, kept];
      this.#remove(removals);
    }
  }

  #tidyObjects(): Kept[] {
    for (;;) {
      const { catalogue } = this.policy.model;
      const unused = this.#kinds.has("unused") ? judgeUnused(catalogue, this.#holds) : { removals: [], kept: [] };
      if (unused.removals.length > 0) {
        this.#remove(unused.removals);
        continue;
      }
      if (!this.#kinds.has("duplicate")) return unused.kept;
      const { merges, kept } = judgeDuplicates(catalogue, this.#holds);
      if (merges.length === 0) return [...unused.kept, ...kept];
      for (const { entry, survivor } of merges) this.removed.push({ kind: "duplicate", entry, survivor });
      this.#edit((draft) => merge(draft, this.#holds, merges));
    }
  }

  #merges(): number {
    return this.removed.filter(({ survivor }) => survivor).length;
  }

  #remove(removals: readonly Removal[]): void {
    for (const removal of removals) this.removed.push(removal);
    this.#edit((draft) => {
      for (const { entry } of removals) draft.remove(entry);
    });
  }

  #edit(change: (draft: Draft) => void): void {
    const draft = new Draft(this.policy);
    change(draft);
    [this.policy, this.#holds] = this.#read(draft.configuration);
  }

  #read(configuration: Configuration): [Policy, Holds] {
    const { now, standing = [] } = this.#context;
    const earliest = structuredClone(now);
    earliest.setTime(now.getTime() - CLOCK_MARGIN_MS);
    const policy = new Policy(configuration, { now: earliest });
    return [policy, new Holds(policy.model.catalogue, standing)];
  }
}

export function planTidy(
  configuration: Configuration,
  { kinds = TIDY_KINDS, listsAll = false }: TidyIntent,
  context: IntentContext,
): Proposal {
  const tidying = new Tidying(configuration, kinds, context);
  const before = tidying.policy;
  const kept = tidying.run();
  const { removed, policy: after } = tidying;
  if (removed.length > 0) prove(before, after.configuration, { holds: [], mayChange: [] });
  return {
    configuration: after.configuration,
    notes: tidyNotes(removed, [...kept, ...emptiedFolders(removed)], listsAll),
  };
}

/** A folder is the site's own order, and the next rule or address may belong there. */
function emptiedFolders(removed: readonly Removal[]): Kept[] {
  // Each round reads the folder anew, so an entry holds only what was left by then.
  return [...Map.groupBy(removed, ({ entry }) => entry.parent)].flatMap(([entry, { length }]) =>
    entry && isFolder(entry) && entry.object.children.length === length ? { reason: "emptied-folder", entry } : [],
  );
}
