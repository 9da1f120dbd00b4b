import type { SecretSources } from "./secret-sources.ts";
import { findProgramRuns } from "./shell-expansion.ts";

/** Why a `bash` command may not run `clavister secret`: it would delete a key, or show one that cannot be masked. */
export function refuseSecretCommand(
  line: string,
  cwd: string,
  { hasKeyInKeychain }: SecretSources,
): string | undefined {
  if (!/clavister/i.test(line) || !/--(?:show|forget)/.test(line)) return undefined;
  const isRefused = findProgramRuns(line, cwd).some(({ program, args }) => {
    const words = args.map(({ text }) => text.toLowerCase());
    const isOurs = words.includes("secret") && [program, ...words].some((word) => word.includes("clavister"));
    return isOurs && (words.includes("--forget") || (words.includes("--show") && hasKeyInKeychain));
  });
  return isRefused ? "Blocked: only the user may show or forget a key. Give them the command instead." : undefined;
}
