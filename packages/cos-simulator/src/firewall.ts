import { localTime, timeOf } from "./clock.ts";
import type { Condition } from "./condition.ts";
import { childrenOf, resolve } from "./configuration.ts";
import { rebase } from "./merge.ts";
import type { Clock, Settings } from "./options.ts";
import { splitList } from "./property.ts";
import type { Quirks } from "./quirks.ts";
import { findManagement } from "./traffic/decision.ts";
import { Syslog } from "./traffic/syslog.ts";
import { type ConfigObject, childById, createObject, overwrite, pruned, snapshot } from "./tree.ts";
import { ROOT } from "./types/common.ts";

export interface Author {
  username: string;
  via: "SSH" | "Local";
}

/** A firewall's place in its HA pair. */
export interface Membership {
  master: boolean;
  active: boolean;
  peerAlive: boolean;
  /** The peer, while it takes part in activations. */
  follower: Firewall | undefined;
}

export type LockOut = "never" | "now" | "while-activated";

/** How every client arrives at the firewall. */
const CLIENT = { protocol: "TCP", sourceInterface: "lan", destinationPort: 22 } as const;

function stamp(version: number, { username, via }: Author, date: string, from = ""): ConfigObject["properties"] {
  return {
    LocalCfgVersion: String(version),
    ConfigUser: username,
    ConfigSession: via,
    ConfigIP: via === "SSH" ? from : "0.0.0.0",
    ConfigDate: date,
  };
}

const FIRST_STAMPS = stamp(1, { username: "system", via: "Local" }, "2026-01-05 08:30:00");

/** The state that all sessions share: three generations of the configuration, and the script files. */
export class Firewall {
  readonly quirks: Quirks;
  readonly condition: Condition;
  readonly clientAddress: string;
  readonly scripts = new Map<string, Buffer>();
  readonly syslog: Syslog;
  /** What commands edit. */
  pending: ConfigObject = createObject(ROOT, FIRST_STAMPS);
  /** What governs logins and traffic. */
  running: ConfigObject = snapshot(this.pending);
  /** What a rollback restores. */
  committed: ConfigObject = this.running;
  /** What waits for `commit`. */
  activated: ConfigObject | undefined;
  /** A lone firewall with HA switched on is an active master that misses its peer. */
  membership = (): Membership => ({ master: true, active: true, peerAlive: false, follower: undefined });
  stopped = false;
  readonly #reconfigureMs: number;
  readonly #clock: Clock;
  readonly #onLockOut: () => void;
  #cancelRollback: (() => void) | undefined;
  #reconfiguration: { cancel: () => void; done: () => void } | undefined;
  #lockOut: LockOut = "never";
  /** Whether the waiting activation came from the peer. */
  #following = false;
  /** Each activation is stamped at least a second after the last, as they are on a device that takes its time. */
  #stampedAt = 0;

  constructor(settings: Settings, onLockOut: () => void) {
    this.quirks = settings.quirks;
    this.condition = settings.condition;
    this.clientAddress = settings.clientAddress;
    this.#reconfigureMs = settings.reconfigureMs;
    this.#clock = settings.clock;
    this.#onLockOut = onLockOut;
    this.syslog = new Syslog(settings.record, settings.condition);
  }

  get name(): string {
    const root = this.quirks.rename === "at-set" ? this.pending : this.baseline;
    return root.children.find((child) => child.type === "Device")?.properties.Name ?? "";
  }

  /** What `reject` returns to. */
  get baseline(): ConfigObject {
    return this.activated ?? this.committed;
  }

  /** Who activated last, and when. They are the root's properties, so a rollback takes them back too. */
  get stamps(): ConfigObject["properties"] {
    return this.baseline.properties;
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
    const lockedOut =
      this.#lockOut === "now" || (this.#lockOut === "while-activated" && this.running === this.activated);
    return !lockedOut && this.#sshRule() !== undefined;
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

  lockOut(when: LockOut): void {
    this.#lockOut = when;
    this.#dropIfLockedOut();
  }

  /** Makes a configuration the pending, running and committed one at once. */
  install(configuration: ConfigObject): void {
    this.committed = pruned(configuration);
    this.running = this.committed;
    this.pending = snapshot(this.committed);
  }

  /** Commits what `edit` does to a copy of the committed configuration. Other edits stay pending. */
  commitAlone(edit: () => void): void {
    if (this.activated) throw new Error("An activation waits for its commit. Commit or cancel it first.");
    const { pending, committed } = this;
    this.pending = snapshot(committed);
    try {
      edit();
      this.install({ ...this.pending, properties: committed.properties });
    } finally {
      this.pending = rebase(pending, committed, this.committed);
    }
  }

  /** Resolves when the reconfiguration is over. */
  activate(author: Author): Promise<void> {
    const activated = snapshot(this.pending);
    this.#stampedAt = Math.max(timeOf(this.condition), this.#stampedAt + 1000);
    activated.properties = stamp(
      Number(this.stamps.LocalCfgVersion) + 1,
      author,
      localTime(this.running, this.#stampedAt).text,
      this.clientAddress,
    );
    const { follower } = this.membership();
    if (follower) follower.#follow(activated, this.#stampedAt);
    this.#following = false;
    return this.#reconfigure(activated);
  }

  commit(): void {
    for (const node of this.#nodesInActivation()) {
      node.#cancelRollback?.();
      node.committed = pruned(node.baseline);
      node.activated = undefined;
      node.pending = pruned(node.pending, node.committed);
    }
  }

  rollBack(): void {
    for (const node of this.#nodesInActivation()) node.#rollBackAlone();
  }

  restart(): void {
    this.rollBack();
    this.install(this.committed);
    this.scripts.clear();
    this.condition.uptimeSeconds = 0;
  }

  /** Leaves no timer running. */
  stop(): void {
    this.stopped = true;
    this.#rollBackAlone();
  }

  #nodesInActivation(): Firewall[] {
    const { follower } = this.membership();
    // The two copies of one activation share their stamps.
    return follower?.activated?.properties === this.stamps ? [this, follower] : [this];
  }

  /** Takes the peer's activation. This node keeps its name, and its own edits stay pending. */
  #follow(theirs: ConfigObject, stampedAt: number): void {
    const activated = snapshot(theirs);
    const [ownDevice] = childrenOf(this.baseline, "Device");
    const device = ownDevice && childById(activated, ownDevice.id);
    if (device)
      overwrite(activated, device, {
        ...device,
        properties: { ...device.properties, Name: ownDevice.properties.Name ?? "" },
      });
    this.pending = rebase(this.pending, this.baseline, activated);
    this.#stampedAt = stampedAt;
    this.#following = true;
    void this.#reconfigure(activated);
  }

  #reconfigure(activated: ConfigObject): Promise<void> {
    this.#endReconfiguration();
    this.activated = activated;
    this.#cancelRollback?.();
    this.#cancelRollback = this.#clock.after(this.validationTimeoutMs, () => this.rollBack());
    return new Promise((done) => {
      const cancel = this.#clock.after(this.#reconfigureMs, () => {
        this.running = activated;
        this.#endReconfiguration();
        this.#dropIfLockedOut();
      });
      this.#reconfiguration = { cancel, done };
    });
  }

  #rollBackAlone(): void {
    const { pending, baseline, committed } = this;
    this.#cancelRollback?.();
    this.#endReconfiguration();
    this.activated = undefined;
    this.running = committed;
    if (this.#following) this.pending = rebase(pending, baseline, committed);
    else this.pending = this.quirks.editsAtRollback === "discarded" ? snapshot(committed) : pruned(pending, committed);
  }

  #dropIfLockedOut(): void {
    if (!this.admitsSsh && this.quirks.lockedOutSessions === "dropped") this.#onLockOut();
  }

  #endReconfiguration(): void {
    this.#reconfiguration?.cancel();
    this.#reconfiguration?.done();
    this.#reconfiguration = undefined;
  }

  #sshRule(): ConfigObject | undefined {
    return findManagement(this.running, { ...CLIENT, sourceIp: this.clientAddress }, "RemoteMgmtSSH");
  }
}
