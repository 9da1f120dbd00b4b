import {
  checkSettingsPath,
  DEFAULT_FIREWALL,
  firewallPath,
  loadSettings,
  locateState,
  scanFirewalls,
} from "@pi-clavister/config";
import { noteSecretsOfLastBackup } from "../history/backup-secrets.ts";
import { FirewallError } from "../safety/errors.ts";
import { toFault } from "../safety/explain.ts";
import { logDirectoryOf } from "../safety/gate.ts";
import { KeyRun } from "../safety/key-run.ts";
import { type LogEntry, type LogFilter, readEntries, streamEntries } from "../safety/log-reader.ts";
import { Firewall, type FirewallOptions } from "./firewall.ts";
import { type Pace, sideBySide } from "./side-by-side.ts";

export interface NamedFirewall {
  name: string;
  firewall: Firewall;
  /** Whether there are others, so that a result must say which one it came from. */
  oneOfSeveral: boolean;
}

/** Puts the firewall's name above a text, where there is more than one. */
export function labelled({ name, oneOfSeveral }: Omit<NamedFirewall, "firewall">, text: string): string {
  return oneOfSeveral ? `[firewall: ${name}]\n${text}` : text;
}

/** One run of these firewalls. One whose settings cannot be read is left out, since nothing will be sent to it. */
export async function keyRunFor(targets: NamedFirewall[], options: { rotate?: string[] } = {}): Promise<KeyRun> {
  const firewalls = await Promise.all(
    targets.map(({ name, firewall }) =>
      firewall.settings().then(
        (settings) => [{ name, settings }],
        () => [],
      ),
    ),
  );
  return new KeyRun(firewalls.flat(), options);
}

/** The default firewall and the named ones beside it, each with its own connection and queue. */
export class Fleet {
  /** The default firewall's settings file, which need not exist. */
  readonly defaultPath: string;
  readonly #options: FirewallOptions;
  readonly #firewalls = new Map<string, Firewall>();
  #closed = false;

  constructor(defaultPath: string, options: FirewallOptions = {}) {
    this.defaultPath = defaultPath;
    this.#options = options;
  }

  /** Those that have been used, by name. */
  get used(): ReadonlyMap<string, Firewall> {
    return this.#firewalls;
  }

  /** Read from the disk on each call, so that a new file needs no reload. */
  async #scan(): ReturnType<typeof scanFirewalls> {
    try {
      // These would otherwise fail later, in the middle of other work.
      checkSettingsPath(this.defaultPath);
      locateState(this.#options.env ?? process.env);
      return await scanFirewalls(this.defaultPath);
    } catch (error) {
      const { outcome, code, reason } = toFault(error);
      throw new FirewallError(outcome, code, reason);
    }
  }

  /** Never falls back: an unknown name is an error that lists the known ones. */
  async get(name: string = DEFAULT_FIREWALL): Promise<NamedFirewall> {
    const { names, misnamed } = await this.#scan();
    // With no settings at all, the default firewall explains how to create them.
    if (names.includes(name) || (names.length === 0 && name === DEFAULT_FIREWALL)) return this.#named(name, names);
    const meant = misnamed.find(({ file }) => file.toLowerCase() === `${name}.json`.toLowerCase());
    if (meant) throw new FirewallError("not sent", meant.error.code, meant.error.message);
    const problem =
      name === DEFAULT_FIREWALL ? "There is no default firewall, so name one." : "No firewall has that name.";
    const known = names.length > 0 ? `Known firewalls: ${names.join(", ")}.` : "None is set up yet.";
    throw new FirewallError("not sent", "unknown-firewall", `${problem} ${known}`);
  }

  /** Every firewall, or those with a tag. With no settings at all it is the default one, which explains how to create them. */
  async all(tag?: string): Promise<NamedFirewall[]> {
    const everyOne = await this.#everyOne();
    if (tag === undefined) return everyOne;
    // A file that cannot be read may hold the tag, so it is kept, to be reported.
    const tags = await Promise.all(
      everyOne.map(({ firewall }) =>
        firewall.settings().then(
          ({ tags = [] }) => tags,
          () => undefined,
        ),
      ),
    );
    const hasTag = (own: string[] | undefined): boolean =>
      own?.some((each) => each.toLowerCase() === tag.toLowerCase()) ?? false;
    if (tags.some(hasTag)) return everyOne.filter((_, at) => !tags[at] || hasTag(tags[at]));
    const known = [...new Set(tags.flatMap((own) => own ?? []))].sort();
    throw new FirewallError(
      "not sent",
      "unknown-firewall",
      `No firewall has that tag. Known tags: ${known.join(", ") || "none"}.`,
    );
  }

  async #everyOne(): Promise<NamedFirewall[]> {
    const { names, misnamed } = await this.#scan();
    const oneOfSeveral = names.length + misnamed.length > 1;
    const usable = names.length + misnamed.length > 0 ? names : [DEFAULT_FIREWALL];
    return [
      ...usable.map((name) => ({ ...this.#named(name, names), oneOfSeveral })),
      // Leaving such a file out would miss a firewall in silence.
      ...misnamed.map(({ file, error }) => ({
        name: file,
        firewall: new Firewall({ path: file, error }),
        oneOfSeveral,
      })),
    ];
  }

  /**
   * Visits every firewall, or the `targets`, several at a time, and disconnects each afterwards. A slow one holds up only itself.
   * Once a visit throws, no more are started, and the error is thrown when those under way have ended.
   */
  async forEach(
    visit: (target: NamedFirewall) => Promise<void>,
    targets?: NamedFirewall[],
    pace?: Pace,
  ): Promise<void> {
    const failures: unknown[] = [];
    await sideBySide(targets ?? (await this.all()), pace, async (target) => {
      if (failures.length > 0) return;
      try {
        await visit(target);
      } catch (error) {
        failures.push(error);
      }
      await target.firewall.release();
    });
    if (failures.length > 0) throw failures[0];
  }

  /** The commands and transfers on record for these firewalls, oldest first. */
  async readLog(filter?: LogFilter): Promise<LogEntry[]> {
    await this.#noteSecrets(filter?.firewall);
    return readEntries(logDirectoryOf(this.defaultPath), filter);
  }

  /** As `readLog`, a batch at a time, for a log of any length. */
  async *streamLog(filter?: LogFilter, signal?: AbortSignal): AsyncGenerator<LogEntry[]> {
    await this.#noteSecrets(filter?.firewall);
    yield* streamEntries(logDirectoryOf(this.defaultPath), filter, signal);
  }

  /** From the last backup of this firewall, or of each. */
  async #noteSecrets(only: string | undefined): Promise<void> {
    const { names } = await this.#scan();
    for (const name of names.filter((each) => each === (only ?? each))) {
      await loadSettings(firewallPath(this.defaultPath, name)).then(noteSecretsOfLastBackup, () => {});
    }
  }

  /** Disconnects every firewall for good, so that a call that was already on its way cannot open a connection. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#firewalls.values()].map((firewall) => firewall.close()));
  }

  #named(name: string, names: string[]): NamedFirewall {
    if (this.#closed) throw new FirewallError("not sent", "cancelled", "Cancelled.");
    const firewall =
      this.#firewalls.get(name) ??
      new Firewall(firewallPath(this.defaultPath, name), { ...this.#options, name, defaultPath: this.defaultPath });
    this.#firewalls.set(name, firewall);
    return { name, firewall, oneOfSeveral: names.length > 1 };
  }
}
