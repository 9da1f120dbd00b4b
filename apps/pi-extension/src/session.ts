import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import type { Fleet } from "@pi-clavister/cos-client";
import type { Footer } from "./footer.ts";

export const CONFIG_FLAG = "clavister-config";

/** Keeps the first result. Even a repeated `import()` costs milliseconds under Pi's loader. */
export function once<Value>(create: () => Value): () => Value {
  let value: Value | undefined;
  return (): Value => {
    value ??= create();
    return value;
  };
}

const loadDiscovery = once(() => import("@pi-clavister/config/discovery"));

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
  }

  readonly defaultPath: () => Promise<string> = once(async () => {
    const explicitPath = this.#pi.getFlag(CONFIG_FLAG) as string | undefined;
    const cwd = this.#ctx?.cwd ?? process.cwd();
    return (await loadDiscovery()).locateConfig({ explicitPath, agentDirectory: getAgentDir(), cwd, env: process.env });
  });

  readonly fleet: () => Promise<Fleet> = once(async () => {
    const { Fleet } = await import("@pi-clavister/cos-client");
    const { Footer } = await import("./footer.ts");
    const fleet = new Fleet(await this.defaultPath(), { onChange: (): void => this.#footer?.update() });
    if (this.ended) await fleet.close();
    else if (this.#ctx?.mode === "tui") this.#footer = new Footer(this.#ctx.ui, fleet);
    this.loadedFleet = fleet;
    return fleet;
  });

  /** For hints only: a folder that cannot be listed is reported by the next command. */
  async names(): Promise<string[]> {
    const { listFirewalls } = await loadDiscovery();
    this.knownNames = await listFirewalls(await this.defaultPath()).catch(() => []);
    return this.knownNames;
  }

  async shutDown(): Promise<void> {
    this.ended = true;
    this.#footer?.remove();
    this.#footer = undefined;
    await this.loadedFleet?.close();
  }
}
