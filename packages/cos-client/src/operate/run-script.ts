import type { ScriptLine } from "@pi-clavister/cos-cli-framing/syntax";
import { type CallOptions, type Firewall, type RunOptions, TRANSACT } from "./firewall.ts";
import { play, type ScriptSteps } from "./script.ts";

export type ScriptOptions = ScriptSteps & CallOptions & Pick<RunOptions, "withRows">;

/** Runs lines as one transaction. All are checked before the first is sent, and the first failure stops the rest. */
export function runScript(firewall: Firewall, lines: ScriptLine[], options: ScriptOptions): Promise<void> {
  const { onProgress, onResult, confirmNames } = options;
  return firewall[TRANSACT](options, (transaction, { exit }) =>
    play(transaction, lines, {
      ...options,
      onProgress: onProgress && ((progress): void => onProgress(exit.value(progress))),
      confirmNames: confirmNames && ((lines): Promise<boolean> => confirmNames(exit.value(lines))),
      onResult: (result, line) => onResult(exit.command(result, options.withRows), exit.value(line)),
    }),
  );
}
