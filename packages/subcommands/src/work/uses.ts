import { counted, findUses, formatPath, shorten, type Use } from "@pi-clavister/cos-client";
import type { Work } from "../host.ts";
import { onConfiguration, writeAnswer } from "./source.ts";

function describe({ path, property, via, disabled, possible }: Use): string {
  const remarks = [
    via.length > 0 && `through ${via.join(" > ")}`,
    disabled && "disabled",
    possible && "perhaps: the property is not known",
  ];
  return `${formatPath(path)}: ${[property, ...remarks].filter(Boolean).join(", ")}`;
}

export const uses: Work = (invocation, host) => {
  const { from, full } = invocation.options;
  const [query = ""] = invocation.operands;
  return onConfiguration(invocation, host, [from], async (firewall, output) => {
    const answer = await findUses(firewall, query, { from, signal: host.signal, actor: host.actor });
    output.json.uses = answer.uses;
    const count = answer.uses.length;
    const listed = shorten(answer.uses.map(describe), { full: full !== undefined });
    writeAnswer(output, answer, [
      count > 0 ? `${counted(count, "use")} in ${answer.from}.` : `Nothing in ${answer.from} uses it.`,
      ...listed,
    ]);
  });
};
