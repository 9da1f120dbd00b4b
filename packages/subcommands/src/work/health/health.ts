import { checkHealth, FirewallError, HealthLogins, type NamedFirewall, worstOf } from "@pi-clavister/cos-client";
import type { Invocation } from "../../definition.ts";
import { chosenOf, type Host, type Job, type Output, type Verdict, type Work } from "../../host.ts";
import { pluginLine } from "../../nagios.ts";
import { failureFields, toFailure } from "../../result.ts";
import { formatNagios } from "./nagios.ts";
import { formatPrometheus } from "./prometheus.ts";
import { type Checked, statusOf, worstFirst } from "./standing.ts";
import { formatText } from "./text.ts";

type Options = Invocation["options"];

const FORMATS = { text: formatText, nagios: formatNagios, prometheus: formatPrometheus };

function formatNameIn({ format = "text" }: Options): keyof typeof FORMATS {
  return format as keyof typeof FORMATS;
}

/** A firewall whose settings or password cannot be read is a line of the result, unless `isAlone` makes it an error. */
async function check(
  target: NamedFirewall,
  { signal, actor, nextSteps }: Host,
  logins: HealthLogins,
  isAlone: boolean,
): Promise<Checked> {
  const { name, firewall } = target;
  try {
    return { name, health: await checkHealth(firewall, { signal, actor, logins }) };
  } catch (error) {
    if (!(error instanceof FirewallError) || isAlone || signal.aborted) throw error;
    return { name, failure: toFailure(error, nextSteps, target) };
  }
}

/** Hands on each result as it comes. */
async function checkEach(options: Options, host: Host, take: (checked: Checked) => unknown): Promise<void> {
  const fleet = await host.fleet();
  const targets = await chosenOf(fleet, options);
  // A monitor reads only the result, so it needs one for a lone firewall too.
  const isAlone = targets.length === 1 && formatNameIn(options) === "text";
  const logins = new HealthLogins();
  let done = 0;
  const visit = async (target: NamedFirewall): Promise<void> => {
    await take(await check(target, host, logins, isAlone));
    if (++done < targets.length) host.fleetView?.progress(`${done} of ${targets.length} done`);
  };
  await fleet.forEach(visit, targets, "brisk");
}

function fieldsOf({ name, health, failure }: Checked): Record<string, unknown> {
  return { firewall: name, ok: !failure, ...(health ?? { error: failureFields(failure) }) };
}

function verdictOn(fleet: Checked[]): Verdict {
  return fleet.some((checked) => statusOf(checked) !== "ok") ? "found" : undefined;
}

function asJson(options: Options, host: Host): Job {
  return {
    onOperands: (report) =>
      checkEach(options, host, (checked) =>
        report({ name: checked.name, oneOfSeveral: false }, async ({ json }) => {
          Object.assign(json, fieldsOf(checked));
          return verdictOn([checked]);
        }),
      ),
  };
}

export const health: Work = ({ options }, host) => {
  const formatName = formatNameIn(options);
  if ("json" in options) return asJson(options, host);
  return {
    async alone(output: Output): Promise<Verdict> {
      const found: Checked[] = [];
      await checkEach(options, host, (checked) => found.push(checked)).catch((error: unknown) => {
        // A monitor reads only the standard output.
        if (formatName === "nagios" && error instanceof FirewallError)
          output.write({ output: pluginLine("unknown", `not checked (${error.code}): ${error.reason}`) });
        throw error;
      });
      const fleet = worstFirst(found);
      output.write({ output: FORMATS[formatName](fleet, "full" in options) });
      output.setStatus(worstOf(fleet.map(statusOf)));
      // A script in Pi, or an MCP client, gets the data beside the text.
      const firewalls = fleet.map(fieldsOf);
      Object.assign(output.json, firewalls.length === 1 ? firewalls[0] : { firewalls });
      return verdictOn(fleet);
    },
  };
};
