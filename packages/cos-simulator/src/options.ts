import { type Condition, GOOD_CONDITION } from "./condition.ts";
import { type Quirks, resolveQuirks } from "./quirks.ts";

export interface Account {
  username: string;
  password: string;
}

/** A hook's hold on the channel that submitted a line. It stays usable after the hook has returned. */
export interface Session {
  /** Empty at the root, otherwise a path such as `OSPFProcess p1 > OSPFArea a1`. */
  readonly context: string;
  readonly closed: boolean;
  write(raw: string | Uint8Array): void;
  /** Prints lines as a command would, paged if the `pager` quirk is `everywhere`, and then the prompt. */
  print(lines: string[]): void;
  prompt(): void;
  /** Closes the channel after what was written. The TCP connection stays up. */
  close(): void;
  /** Runs a line as if there were no hook. */
  execute(line: string): void;
}

/** Times the reconfiguration and the rollback. */
export interface Clock {
  /** Runs `action` after this long, and returns a function that cancels it. */
  after(ms: number, action: () => void): () => void;
}

const SYSTEM_CLOCK: Clock = {
  after(ms, action): () => void {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
};

export interface SimulatorOptions {
  /** A free port by default. The address is always 127.0.0.1. */
  port?: number;
  name?: string;
  quirks?: Partial<Quirks>;
  /** What differs from a healthy device whose clock is right. */
  condition?: Partial<Condition>;
  /** Commands that run at the root after the seed. Their result is committed from the start. */
  configuration?: readonly string[];
  /** From `activate` to the rollback. */
  validationTimeoutMs?: number;
  /** From `activate` until the new configuration governs logins and traffic. */
  reconfigureMs?: number;
  /** Real time by default. */
  clock?: Clock;
  /** Logs out a shell that gets no input for this long. Off by default. */
  idleTimeoutMs?: number;
  maxSessions?: number;
  /** Where the firewall sees every client come from, as behind NAT. 127.0.0.1 by default. */
  clientAddress?: string;
  hostKeyTypes?: ("ecdsa" | "ed25519" | "rsa")[];
  authMethods?: ("password" | "publickey" | "keyboard-interactive")[];
  admin?: Account;
  /** The administrator's public keys, each as a line of `authorized_keys`. */
  authorizedKeys?: string[];
  /** Seeds random packet sizes and stalls. */
  seed?: number;
  /** False leaves `commands` empty, for a process that runs long. */
  record?: boolean;
  /** Sees each submitted line after its echo and before it runs. Returning true means that the hook answers it. */
  intercept?(line: string, session: Session): boolean;
}

export type Settings = Required<SimulatorOptions> & { quirks: Quirks; condition: Condition; auditor: Account };

export function resolveSettings(options: SimulatorOptions): Settings {
  const quirks = resolveQuirks(options.quirks);
  return {
    port: options.port ?? 0,
    name: quirks.factoryName ? "Device" : (options.name ?? "fw1"),
    quirks,
    condition: { ...GOOD_CONDITION, ...options.condition },
    configuration: options.configuration ?? [],
    validationTimeoutMs: options.validationTimeoutMs ?? 30_000,
    reconfigureMs: options.reconfigureMs ?? 3_000,
    clock: options.clock ?? SYSTEM_CLOCK,
    idleTimeoutMs: options.idleTimeoutMs ?? 0,
    maxSessions: options.maxSessions ?? 5,
    clientAddress: options.clientAddress ?? "127.0.0.1",
    hostKeyTypes: options.hostKeyTypes ?? ["ecdsa"],
    authMethods: options.authMethods ?? ["publickey", "password"],
    admin: options.admin ?? { username: "admin", password: "Tundra-Heron-4821" },
    auditor: { username: "auditor", password: "Fjord-Otter-7356" },
    authorizedKeys: options.authorizedKeys ?? [],
    seed: options.seed ?? 1,
    record: options.record ?? true,
    intercept: options.intercept ?? ((): boolean => false),
  };
}
