import type { LoggedFlow } from "@pi-clavister/cos-log";
import { isKnownType } from "../../schema/schema.ts";
import { formatAddress } from "../../sets/addresses.ts";
import { formatFlow } from "../flow.ts";
import type { Entry } from "../model/catalogue.ts";
import { actionOf } from "../model/rule-sets.ts";
import { type Comparison, DEFAULT_RULES, type LogJudge } from "./log-judge.ts";
import { addressOf, type LoggedPacket, toFlow } from "./logged-packet.ts";
import type { AgreementReport, Disagreement, UnknownReason } from "./types.ts";

/** Those beyond are counted, but get no example. */
const MOST_GROUPS = 200;

function kindOfRule(entry: Entry | undefined, otherwise: string): string {
  return entry && isKnownType(entry.object.type) ? `${entry.object.type} (${actionOf(entry)})` : otherwise;
}

/** Counts how logged decisions compare with the model's, and groups those that differ. */
export class Agreement {
  readonly #counts = { agreed: 0, unknown: 0, disagreed: 0 };
  readonly #unknownBecause: AgreementReport["unknownBecause"] = {};
  readonly #groups = new Map<string, Disagreement>();
  readonly #formatTime: (time: number) => string;

  constructor(formatTime: (time: number) => string) {
    this.#formatTime = formatTime;
  }

  addAgreed({ count }: LoggedFlow): void {
    this.#counts.agreed += count;
  }

  addUnknown({ count }: LoggedFlow, why: UnknownReason): void {
    this.#counts.unknown += count;
    this.#unknownBecause[why] = (this.#unknownBecause[why] ?? 0) + count;
  }

  addDisagreed(
    flow: LoggedFlow,
    comparison: Comparison,
    judge: LogJudge,
    about: Pick<Disagreement, "version" | "hint">,
  ): void {
    this.#counts.disagreed += flow.count;
    const { result, matched } = comparison;
    const key = [result, flow.verdict, flow.rule, matched.at(-1)?.entry.name, about.hint].join("\n");
    const group = this.#groups.get(key);
    if (group) group.count += flow.count;
    else if (this.#groups.size < MOST_GROUPS)
      this.#groups.set(key, { ...this.#describe(flow, comparison, judge), ...about });
  }

  #describe(flow: LoggedFlow, { result, packet, matched }: Comparison, judge: LogJudge): Disagreement {
    const kind = result as Disagreement["kind"];
    const asked = toFlow(packet as LoggedPacket, flow);
    const { verdict, rule, cause, reason, endsUpAt, translation } = judge.policy.trace(asked);
    const newDestination = kind === "translation" ? addressOf(flow.newDestination) : undefined;
    const isDefault = DEFAULT_RULES.has(flow.rule);
    const loggedRule = kindOfRule(
      judge.rulesNamed.get(flow.rule)?.[0],
      isDefault ? flow.rule : "no rule of the configuration",
    );
    const tracedRule = cause === "rule" ? kindOfRule(matched.at(-1)?.entry, cause) : cause;
    const traits = [
      asked.protocol,
      asked.source.includes(":") ? "IPv6" : "IPv4",
      ...(flow.outInterface === "core" ? ["to core"] : []),
      ...(translation ? ["translated"] : []),
    ];
    return {
      kind,
      count: flow.count,
      logged: {
        verdict: flow.verdict,
        rule: flow.rule,
        ...(newDestination !== undefined && { endsUpAt: formatAddress(newDestination) }),
      },
      traced: { verdict, rule, cause, reason, ...(kind === "translation" && endsUpAt && { endsUpAt }) },
      example: { flow: formatFlow(asked), time: this.#formatTime(flow.first) },
      shareable: `${kind}: logged ${flow.verdict} by ${loggedRule}, traced ${verdict} by ${tracedRule}; ${traits.join(", ")}`,
    };
  }

  report(): AgreementReport {
    const disagreements = [...this.#groups.values()].sort((a, b) => b.count - a.count);
    return { ...this.#counts, unknownBecause: this.#unknownBecause, disagreements };
  }
}
