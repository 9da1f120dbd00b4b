import { DEFAULT_FIREWALL, locateConfig } from "@pi-clavister/config";
import { type Firewall, FirewallError, Fleet, type NamedFirewall } from "@pi-clavister/cos-client";
import { exitCodeFor, raiseExitCode } from "./exit-codes.ts";
import { Output } from "./output.ts";

export interface TargetOptions {
  config?: string;
  firewall?: string;
  all?: boolean;
  json?: boolean;
}

export type Action = (firewall: Firewall, output: Output) => Promise<void>;

function reportFailure(output: Output, error: unknown): void {
  if (!(error instanceof FirewallError)) throw error;
  output.fail(error);
  raiseExitCode(exitCodeFor(error));
}

/** Runs an action on the chosen firewall, or on all of them. One firewall's failure does not stop another. */
export async function onTargets(options: TargetOptions, action: Action): Promise<void> {
  const fleet = new Fleet(locateConfig({ explicitPath: options.config, cwd: process.cwd(), env: process.env }));
  const visit = async (target: NamedFirewall): Promise<void> => {
    const output = new Output(target, options);
    await action(target.firewall, output).then(
      () => output.end(),
      (error: unknown) => reportFailure(output, error),
    );
  };
  try {
    await (options.all ? fleet.forEach(visit) : visit(await fleet.get(options.firewall)));
  } catch (error) {
    reportFailure(new Output({ name: options.firewall ?? DEFAULT_FIREWALL, oneOfSeveral: false }, options), error);
  } finally {
    await fleet.close();
  }
}
