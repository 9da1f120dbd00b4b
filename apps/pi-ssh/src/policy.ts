import type { Target } from "@pi-clavister/openssh";

export type Mode = "ask" | "yolo" | "afk";
export type Verdict = "deny" | "ask" | "window" | "yolo";

export const WINDOW_MINUTES = 15;
const ELEVATORS = /\b(?:sudo|sudoedit|su|doas|pkexec|run0|runuser|runas|gsudo|ksu|dzdo|pbrun|pfexec)\b/i;
const SUPERUSERS = /^(?:.*\\)?(?:root|toor|administrator)(?:@.*)?$/i;

/** Errs towards yes. It reads the text only, so it cannot see inside a script. */
export function isPrivileged(target: Pick<Target, "user">, command: string, sudo: boolean): boolean {
  const unquoted = command.replace(/\\\n|\$?["']|[\\`^]/g, "");
  return sudo || SUPERUSERS.test(target.user) || ELEVATORS.test(command) || ELEVATORS.test(unquoted);
}

/** Decides which calls need a person. */
export class Policy {
  mode: Mode = "ask";
  readonly #windows = new Map<string, { target: Target; closesAt: number }>();

  /** `alwaysAsks` is for privileged commands and transfers. */
  judge(target: Target, alwaysAsks: boolean): Verdict {
    if (this.mode === "afk") return "deny";
    if (alwaysAsks) return "ask";
    if (this.windows().some((window) => window.target.id === target.id)) return "window";
    return this.mode === "yolo" ? "yolo" : "ask";
  }

  /** Only for a person's approval, so that use cannot extend a window. */
  openWindow(target: Target): void {
    this.#windows.set(target.id, { target, closesAt: Date.now() + WINDOW_MINUTES * 60_000 });
  }

  windows(): { target: Target; minutesLeft: number }[] {
    return [...this.#windows.values()]
      .map(({ target, closesAt }) => ({ target, minutesLeft: Math.ceil((closesAt - Date.now()) / 60_000) }))
      .filter(({ minutesLeft }) => minutesLeft > 0);
  }

  closeWindows(): void {
    this.#windows.clear();
  }
}
