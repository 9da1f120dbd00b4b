import type { ObjectPath, ReviewedRule } from "@pi-clavister/cos-client";
import { breakable, type Content, html } from "./markup.ts";

/** The ids within one firewall's chapter. They are numbers, so that no name gets into one. */
export class Anchors {
  readonly #prefix: string;
  readonly #byIndex: Map<string, { id: string; rule: ReviewedRule }>;
  readonly #indexByPath: Map<string, string>;

  constructor(chapter: number, rules: ReviewedRule[]) {
    this.#prefix = `f${chapter + 1}`;
    this.#byIndex = new Map(rules.map((rule, at) => [rule.index, { id: this.of(`r${at + 1}`), rule }]));
    this.#indexByPath = new Map(rules.map(({ path, index }) => [JSON.stringify(path), index]));
  }

  of(part: string): string {
    return `${this.#prefix}-${part}`;
  }

  ofRule(index: string): string | undefined {
    return this.#byIndex.get(index)?.id;
  }

  ruleLink(index: string): Content {
    const { id, rule } = this.#byIndex.get(index) ?? {};
    return rule ? html`<a href="#${id}">${rule.name}</a>` : index;
  }

  /** A link if the object is a rule, and else the text alone. */
  linkTo(path: ObjectPath, text: string): Content {
    const id = this.ofRule(this.#indexByPath.get(JSON.stringify(path)) ?? "");
    return id ? html`<a href="#${id}">${breakable(text)}</a>` : text;
  }
}
