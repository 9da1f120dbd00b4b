import { resolve } from "node:path";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Fleet } from "@pi-clavister/cos-client/core";
import type { Footer } from "./footer.ts";
import { lazily } from "./lazily.ts";

export const CONFIG_FLAG = "clavister-config";
export const READ_ONLY_FLAG = "clavister-read-only";

/** The process outlives `/reload` and `/new`; this module and the session do not. */
const handOver = globalThis as { clavisterUncommitted?: string };

export const loadClient: () => Promise<typeof import("@pi-clavister/cos-client/core")> = lazily(
  () => import("@pi-clavister/cos-client/core"),
);
const loadDiscovery = lazily(() => import("@pi-clavister/config/discovery"));

/** The state of one Pi session. The libraries behind it load on first use. */
export class Session {
  /** As last seen, for drawing, which cannot wait for the disk. */
  knownNames: string[] = [];
  /** Set once the libraries are loaded. */
  loadedFleet: Fleet | undefined;
  ended = false;
  readonly #pi: ExtensionAPI;
  #ctx: ExtensionContext | undefined;
  #footer: Footer | undefined;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  start(ctx: ExtensionContext): void {
    this.#ctx = ctx;
    // A child Pi inherits the environment and no flag, and may start in another folder.
    const chosen = String(this.#pi.getFlag(CONFIG_FLAG) ?? "").trim() || process.env.CLAVISTER_CONFIG?.trim();
    if (chosen) process.env.CLAVISTER_CONFIG = /^(?:~|file:)/.test(chosen) ? chosen : resolve(ctx.cwd, chosen);
    if (this.#pi.getFlag(READ_ONLY_FLAG)) process.env.CLAVISTER_READ_ONLY = "1";
    if (handOver.clavisterUncommitted) ctx.ui.notify(handOver.clavisterUncommitted, "warning");
    handOver.clavisterUncommitted = undefined;
  }

  readonly defaultPath: () => Promise<string> = lazily(async () => {
    const explicitPath = this.#pi.getFlag(CONFIG_FLAG) as string | undefined;
    const cwd = this.#ctx?.cwd ?? process.cwd();
    return (await loadDiscovery()).locateConfig({ explicitPath, agentDirectory: getAgentDir(), cwd, env: process.env });
  });

  readonly fleet: () => Promise<Fleet> = lazily(async () => {
    const { Fleet } = await loadClient();
    const { Footer } = await import("./footer.ts");
    const fleet = new Fleet(await this.defaultPath(), { onChange: (): void => this.#footer?.update() });
    if (this.ended) await fleet.close();
    else if (this.#ctx?.mode === "tui") this.#footer = new Footer(this.#ctx.ui, fleet);
    this.loadedFleet = fleet;
    return fleet;
  });

  /** For hints only: a folder that cannot be listed is reported by the next command. */
  async names(): Promise<string[]> {
    const { scanFirewalls } = await loadDiscovery();
    this.knownNames = await scanFirewalls(await this.defaultPath()).then(
      ({ names }) => names,
      () => [],
    );
    return this.knownNames;
  }

  /** An activation that is left uncommitted is announced, since the footer that counted down goes away. */
  async shutDown(quitting: boolean): Promise<void> {
    this.ended = true;
    this.#footer?.remove();
    this.#footer = undefined;
    if (!this.loadedFleet) return;
    await this.loadedFleet.close();
    const { describeRollback } = await loadClient();
    const warnings = [...this.loadedFleet.used].flatMap(([name, { commitDueAt = 0 }]) => {
      return commitDueAt > Date.now()
        ? `Clavister firewall "${name}" was activated and not committed. Without a commit it ${describeRollback(commitDueAt)}.`
        : [];
    });
    if (warnings.length === 0) return;
    if (quitting) process.stderr.write(`${warnings.join("\n")}\n`);
    else handOver.clavisterUncommitted = warnings.join("\n");
  }
}
