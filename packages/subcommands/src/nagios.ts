// The convention of Nagios plug-ins. The CLI loads this at start-up, so it imports nothing.

export const PLUGIN_CODES = { ok: 0, warning: 1, critical: 2, unknown: 3 } as const;

/** All that follows a bar, on any line, is taken for performance data. */
export function withoutBars(text: string): string {
  return text.replaceAll("|", "/");
}

/** The first line of the output. */
export function pluginLine(status: keyof typeof PLUGIN_CODES, summary: string, performance: string[] = []): string {
  const text = `CLAVISTER ${status.toUpperCase()} - ${withoutBars(summary).replace(/\s+/g, " ")}`;
  return performance.length > 0 ? `${text} | ${performance.join(" ")}` : text;
}
