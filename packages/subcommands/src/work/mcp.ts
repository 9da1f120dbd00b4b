import type { Work } from "../host.ts";

export const mcp: Work = async ({ options }, host) => void (await host.serveMcp?.("allow-changes" in options));
