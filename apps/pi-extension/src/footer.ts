import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import type { Firewall, Fleet } from "@pi-clavister/cos-client";
import { visible } from "@pi-clavister/pi-kit/dialogs";

const STATUS_KEY = "clavister";
/** How long a missed deadline stays in view. */
const OVERDUE_MS = 120_000;

/** Says that a commit is owed or was just missed. */
function describeCommit({ commitDueAt }: Firewall): string | undefined {
  const left = (commitDueAt ?? 0) - Date.now();
  if (left > 0) return `commit owed, or rollback in ${Math.ceil(left / 1000)} s`;
  return left > -OVERDUE_MS ? "commit missed, expect a rollback" : undefined;
}

/** Pi's footer: the connected devices, and a countdown while a commit is owed. */
export class Footer {
  readonly #ui: ExtensionUIContext;
  readonly #fleet: Fleet;
  #timer: NodeJS.Timeout | undefined;

  constructor(ui: ExtensionUIContext, fleet: Fleet) {
    this.#ui = ui;
    this.#fleet = fleet;
  }

  update(): void {
    clearTimeout(this.#timer);
    const owing: string[] = [];
    const connected: string[] = [];
    for (const [name, firewall] of this.#fleet.used) {
      const commit = describeCommit(firewall);
      const { device } = firewall;
      const label = visible(
        device && name !== DEFAULT_FIREWALL && name !== device ? `${name} (${device})` : (device ?? name),
      );
      if (commit) owing.push(this.#ui.theme.fg("warning", `${label}: ${commit}`));
      else if (device) connected.push(label);
    }
    if (owing.length > 0) this.#timer = setTimeout(() => this.update(), 1000);
    // A narrow footer is cut at the end, so what is urgent goes first.
    const parts = [...owing, ...connected];
    this.#ui.setStatus(STATUS_KEY, parts.length > 0 ? `Clavister ${parts.join(" · ")}` : undefined);
  }

  remove(): void {
    clearTimeout(this.#timer);
    this.#ui.setStatus(STATUS_KEY, undefined);
  }
}
