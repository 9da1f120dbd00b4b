import { readFileSync } from "node:fs";
import { join } from "node:path";

const DEFAULT_DELAY_SECONDS = 10;
const MAX_DELAY_SECONDS = 86_400;

interface PixSettings {
  collapse?: { enabled?: unknown; delaySec?: unknown; tools?: { ssh?: unknown } };
}

/** How long a finished call stays open, from pix.json. No delay means that it never collapses. */
export function readCollapseSetting(agentDirectory: string): { delayMs?: number; problem?: string } {
  const path = join(agentDirectory, "pix.json");
  const fallback = (fault: string | undefined): { delayMs: number; problem?: string } => ({
    delayMs: DEFAULT_DELAY_SECONDS * 1000,
    problem: fault && `${path}: ${fault}. ssh_run rows collapse after ${DEFAULT_DELAY_SECONDS} s until it is fixed.`,
  });
  let settings: PixSettings | null;
  try {
    settings = JSON.parse(new TextDecoder().decode(readFileSync(path)).trim() || "{}");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return fallback(code === "ENOENT" ? undefined : (code ?? "not valid JSON"));
  }
  const { enabled = true, delaySec = DEFAULT_DELAY_SECONDS, tools } = settings?.collapse ?? {};
  const switches = [enabled, tools?.ssh ?? true];
  if (switches.includes(false)) return {};
  if (switches.some((value) => value !== true)) {
    return fallback("collapse.enabled and collapse.tools.ssh must be true or false");
  }
  if (typeof delaySec !== "number" || delaySec < 0 || delaySec > MAX_DELAY_SECONDS) {
    return fallback(`collapse.delaySec must be a number from 0 to ${MAX_DELAY_SECONDS}`);
  }
  return { delayMs: delaySec * 1000 };
}
