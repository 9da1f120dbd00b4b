import { timeAfter } from "./clock.ts";
import { childrenOf, resolve } from "./configuration.ts";
import type { Settings } from "./options.ts";
import { splitList } from "./property.ts";
import type { Quirks } from "./quirks.ts";
import { ROOT } from "./schema.ts";
import { findManagement } from "./traffic/decision.ts";
import type { ConfigObject } from "./tree.ts";

export interface Author {
  username: string;
  via: "SSH" | "Local";
}

/** How every client appears to the firewall. */
const CLIENT = { protocol: "TCP", sourceInterface: "lan", sourceIp: "127.0.0.1", destinationPort: 22 } as const;

function stamp(version: number, { username, via }: Author, date: string): ConfigObject["properties"] {
  return {
    LocalCfgVersion: String(version),
    ConfigUser: username,
    ConfigSession: via,
    ConfigIP: via === "SSH" ? CLIENT.sourceIp : "0.0.0.0",
    ConfigDate: date,
  };
}

const FIRST_STAMPS = stamp(1, { username: "system", via: "Local" }, "2026-01-05 08:30:00");

/** The state that all sessions share: three generations of the configuration, and the script files. */
export class Firewall {
  readonly quirks: Quirks;
  readonly scripts = new Map<string, Buffer>();
  /** What commands edit. */
  pending: ConfigObject = { id: 0, type: ROOT, properties: FIRST_STAMPS, disabled: false, children: [] };
  /** What governs logins and traffic. */
  running: ConfigObject = this.pending;
  /** What a rollback restores. */
  committed: ConfigObject = this.pending;
  /** What waits for `commit`. */
  activated: ConfigObject | undefined;
  readonly #reconfigureMs: number;
  readonly #onLockOut: () => void;
  #rollbackTimer: NodeJS.Timeout | undefined;
  #reconfiguration: { timer: NodeJS.Timeout; done: () => void } | undefined;
  #lastId = 0;
  #activations = 0;

  constructor(settings: Settings, onLockOut: () => void) {
    this.quirks = settings.quirks;
    this.#reconfigureMs = settings.reconfigureMs;
    this.#onLockOut = onLockOut;
  }

  get name(): string {
    const root = this.quirks.rename === "at-set" ? this.pending : (this.activated ?? this.committed);
    return root.children.find((child) => child.type === "Device")?.properties.Name ?? "";
  }

  /** Who activated last, and when. They are the root's properties, so a rollback takes them back too. */
  get stamps(): ConfigObject["properties"] {
    return (this.activated ?? this.committed).properties;
  }

  get validationTimeoutMs(): number {
    return 1000 * Number(childrenOf(this.committed, "RemoteMgmtSettings")[0]?.properties.NetconBiDirTimeout);
  }

  /** What `show -changes` compares the pending configuration with. */
  get listedAgainst(): ConfigObject {
    return (this.quirks.pendingList === "until-activate" && this.activated) || this.committed;
  }

  get reconfiguring(): boolean {
    return this.#reconfiguration !== undefined;
  }

  get admitsSsh(): boolean {
    return this.#sshRule() !== undefined;
  }

  findUser(username: string): { password: string | undefined; administrator: boolean } | undefined {
    const database = resolve(this.running, ["LocalUserDatabase"], this.#sshRule()?.properties.LocalUserDatabase ?? "");
    const user = childrenOf(database, "User").find((child) => !child.disabled && child.properties.Name === username);
    const groups = splitList(user?.properties.Groups);
    const administrator = groups.includes("administrators");
    return administrator || groups.includes("auditors")
      ? { password: user?.properties.Password, administrator }
      : undefined;
  }

  createObject(type: string, properties: Record<string, string> = {}): ConfigObject {
    return { id: ++this.#lastId, type, properties, disabled: false, children: [] };
  }

  /** Resolves when the reconfiguration is over. */
  activate(author: Author): Promise<void> {
    this.#endReconfiguration();
    const activated = structuredClone(this.pending);
    activated.properties = stamp(Number(this.stamps.LocalCfgVersion) + 1, author, timeAfter(this.#activations++));
    this.activated = activated;
    clearTimeout(this.#rollbackTimer);
    this.#rollbackTimer = setTimeout(() => this.rollBack(), this.validationTimeoutMs);
    return new Promise((done) => {
      const timer = setTimeout(() => {
        this.running = activated;
        this.#endReconfiguration();
        if (!this.admitsSsh && this.quirks.lockedOutSessions === "dropped") this.#onLockOut();
      }, this.#reconfigureMs);
      this.#reconfiguration = { timer, done };
    });
  }

  commit(): void {
    clearTimeout(this.#rollbackTimer);
    this.committed = this.activated ?? this.committed;
    this.activated = undefined;
  }

  /** Returns to the committed configuration and leaves no timer running. */
  rollBack(): void {
    clearTimeout(this.#rollbackTimer);
    this.#endReconfiguration();
    this.activated = undefined;
    this.running = this.committed;
    if (this.quirks.editsAtRollback === "discarded") this.pending = structuredClone(this.committed);
  }

  #endReconfiguration(): void {
    clearTimeout(this.#reconfiguration?.timer);
    this.#reconfiguration?.done();
    this.#reconfiguration = undefined;
  }

  #sshRule(): ConfigObject | undefined {
    return findManagement(this.running, CLIENT, "RemoteMgmtSSH");
  }
}
