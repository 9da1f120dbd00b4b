import { formatSharedAgreement, formatUsage, readUsage } from "@pi-clavister/cos-client";
import type { Verdict, Work } from "../host.ts";
import { logSourceOf } from "./log-source.ts";
import { onConfiguration, writeAnswer } from "./source.ts";

export const usage: Work = async (invocation, host) => {
  const { operands, options } = invocation;
  const { from } = options;
  const log = await logSourceOf(invocation, host, operands);
  return onConfiguration(invocation, host, [from], async (firewall, output): Promise<Verdict> => {
    const answer = await readUsage(firewall, { from, log, signal: host.signal, actor: host.actor });
    const { from: _, warnings: __, alert: ___, ...found } = answer;
    const { agreed, unknown, disagreed, unknownBecause, disagreements } = answer.agreement;
    if ("share" in options) {
      const kinds = disagreements.map(({ count, shareable }) => ({ count, shareable }));
      output.json.agreement = { agreed, unknown, disagreed, unknownBecause, disagreements: kinds };
      output.write({ output: [...formatSharedAgreement(answer), `pi-clavister ${host.version}`.trim()].join("\n") });
    } else {
      Object.assign(output.json, found);
      writeAnswer(output, answer, formatUsage(answer, "full" in options));
    }
    return disagreed > 0 ? "found" : undefined;
  });
};
