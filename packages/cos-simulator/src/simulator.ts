import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import ssh2, { type Algorithms, type Connection, type ServerChannel } from "ssh2";
import { createAuthenticator, generateHostKey } from "./authentication.ts";
import { toXmlDocument } from "./backup.ts";
import { Cli } from "./cli.ts";
import { run } from "./commands/run.ts";
import type { Condition } from "./condition.ts";
import { createExecSession } from "./exec.ts";
import { Firewall, type LockOut } from "./firewall.ts";
import { type Account, resolveSettings, type Session, type Settings, type SimulatorOptions } from "./options.ts";
import { runOrThrow, seedConfiguration } from "./seed.ts";
import { type ChannelServices, Shell } from "./shell.ts";
import type { SendOptions, SentPacket } from "./traffic/syslog.ts";
import { Wire } from "./wire.ts";

const HOST = "127.0.0.1";
const LEGACY_ALGORITHMS: Algorithms = {
  kex: ["diffie-hellman-group14-sha1"],
  cipher: ["aes128-cbc"],
  hmac: ["hmac-sha1"],
};

export interface SubmittedLine {
  line: string;
  /** Empty at the root, otherwise a path such as `OSPFProcess p1 > OSPFArea a1`. */
  context: string;
  username: string;
  /** Counts SSH connections from 1. */
  connection: number;
}

export interface Simulator extends AsyncDisposable {
  readonly host: typeof HOST;
  readonly port: number;
  /** `SHA256:…`, in the order of `hostKeyTypes`. */
  readonly fingerprints: string[];
  readonly admin: Account;
  readonly auditor: Account;
  /** Its clock, load, firmware and licence. A test may change them. */
  readonly condition: Condition;
  /** Every submitted line in order, empty lines and exec requests included. A test may clear it. */
  commands: SubmittedLine[];
  /** Credentials offered, right or wrong. */
  loginAttempts: number;
  readonly openConnections: number;
  /** Whether an activation waits for its commit. */
  readonly awaitsCommit: boolean;
  /** The committed configuration as XML, with its secrets in clear. */
  readonly committedXml: string;
  /** Runs lines as another administrator at the console, starting at the root. Returns what they print. */
  console(lines: string[]): string;
  /** Commits lines at once and on this node only, so that a pair disagrees. It throws if a line fails. */
  commitAlone(lines: string[]): void;
  /** Refuses new connections to this node: from now, or whenever an uncommitted configuration runs. */
  lockOut(when: LockOut): void;
  /** Takes a packet through the running configuration. Returns the lines that it logs. */
  send(packet: SentPacket, options?: SendOptions): string[];
  /** What `send` and `ping` have logged, unless `record` is false. A test may empty it. */
  readonly syslog: string[];
  onSyslog(listener: (line: string) => void): void;
  /** Writes unsolicited text to every shell. */
  broadcast(raw: string): void;
  dropConnections(): void;
  close(): Promise<void>;
}

/** Starts a firewall with fresh host keys and the seed configuration, on loopback. */
export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const simulator = new Server(resolveSettings(options));
  await simulator.listen();
  return simulator;
}

export class Server implements Simulator {
  readonly host = HOST;
  readonly fingerprints: string[];
  readonly admin: Account;
  readonly auditor: Account;
  readonly firewall: Firewall;
  port = 0;
  commands: SubmittedLine[] = [];
  loginAttempts = 0;
  readonly #settings: Settings;
  readonly #listener = createServer({ noDelay: true });
  readonly #sockets = new Set<Socket>();
  readonly #shells = new Set<Shell>();
  #sessions = 0;

  /** The second node of a pair takes its configuration from `first`. */
  constructor(settings: Settings, first?: Firewall) {
    this.#settings = settings;
    this.admin = settings.admin;
    this.auditor = settings.auditor;
    this.firewall = new Firewall(settings, this.dropConnections);
    if (first) this.firewall.install(first.committed);
    else seedConfiguration(this.firewall, settings);
    const hostKeys = settings.hostKeyTypes.map(generateHostKey);
    this.fingerprints = hostKeys.map(({ fingerprint }) => fingerprint);
    const authenticate = createAuthenticator(settings, this.firewall, () => this.loginAttempts++);
    const algorithms = settings.quirks.algorithms === "legacy" ? LEGACY_ALGORITHMS : {};
    let connections = 0;
    const ssh = new ssh2.Server({ hostKeys: hostKeys.map(({ key }) => key), ident: "1", algorithms }, (client) =>
      this.#serve(client.on("authentication", authenticate), ++connections),
    );
    this.#listener.on("connection", (socket) => {
      if (!this.firewall.admitsSsh) return void socket.destroy();
      this.#sockets.add(socket.on("close", () => this.#sockets.delete(socket)));
      ssh.injectSocket(socket);
    });
  }

  async listen(): Promise<void> {
    await once(this.#listener.listen(this.#settings.port, HOST), "listening");
    this.port = (this.#listener.address() as AddressInfo).port;
  }

  get condition(): Condition {
    return this.firewall.condition;
  }

  get openConnections(): number {
    return this.#sockets.size;
  }

  get awaitsCommit(): boolean {
    return this.firewall.activated !== undefined;
  }

  get committedXml(): string {
    return toXmlDocument(this.firewall.committed, { rules: this.#settings.quirks.rules, secrets: "clear" });
  }

  console(lines: string[]): string {
    const cli = new Cli(this.firewall, "colleague", true, "Local");
    return lines.flatMap((line) => run(cli, line).lines).join("\n");
  }

  commitAlone(lines: string[]): void {
    this.firewall.commitAlone(() =>
      runOrThrow(this.firewall, lines, (line) => `Check line ${line} given to commitAlone.`),
    );
  }

  lockOut(when: LockOut): void {
    this.firewall.lockOut(when);
  }

  get syslog(): string[] {
    return this.firewall.syslog.lines;
  }

  // Arrow functions, so that callers may destructure them or pass them as callbacks.
  send = (packet: SentPacket, options?: SendOptions): string[] =>
    this.firewall.syslog.send(this.firewall.running, packet, options);

  onSyslog = (listener: (line: string) => void): void => {
    this.firewall.syslog.listeners.push(listener);
  };

  broadcast = (raw: string): void => {
    for (const shell of this.#shells) shell.write(raw);
  };

  dropConnections = (): void => {
    for (const socket of this.#sockets) socket.destroy();
  };

  close = async (): Promise<void> => {
    this.firewall.stop();
    const closed = [...this.#sockets].map((socket) => new Promise((resolve) => socket.once("close", resolve)));
    this.dropConnections();
    await Promise.all([...closed, new Promise((resolve) => this.#listener.close(resolve))]);
  };

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #serve(client: Connection, connection: number): void {
    const { quirks, seed, maxSessions, record, intercept } = this.#settings;
    const cleanups = new Set<() => void>();
    const cleanUpAll = (): void => {
      for (const cleanUp of cleanups) cleanUp();
    };
    let username = "";
    client.on("error", cleanUpAll).on("end", cleanUpAll).on("close", cleanUpAll);
    client.prependListener("authentication", (request: ssh2.AuthContext) => {
      username = request.username;
    });
    const submit = (line: string, session: Session): void => {
      if (record) this.commands.push({ line, context: session.context, username, connection });
      if (!intercept(line, session)) session.execute(line);
    };
    let channels = 0;
    client.on("session", (acceptSession, rejectSession) => {
      if (++channels > 1 && quirks.channels === "one") return rejectSession();
      const session = acceptSession();
      let ptyRows = 0;
      /** `start` may return what undoes it. */
      const open = (channel: ServerChannel, start: (services: ChannelServices) => (() => void) | undefined): void => {
        const wire = new Wire(channel, quirks, seed);
        let stop: (() => void) | undefined;
        const cleanUp = (): void => {
          if (!cleanups.delete(cleanUp)) return;
          this.#sessions--;
          wire.abandon();
          stop?.();
        };
        cleanups.add(cleanUp);
        session.on("close", cleanUp);
        channel.on("error", cleanUp);
        if (++this.#sessions > maxSessions) {
          wire.write("Too many sessions\r\n");
          wire.finish(() => client.end());
          return;
        }
        const cli = new Cli(this.firewall, username, this.firewall.findUser(username)?.administrator ?? false, "SSH");
        stop = start({ wire, cli, submit, dropConnections: this.dropConnections });
      };
      session.on("pty", (accept, _reject, { rows }) => {
        ptyRows = rows;
        accept?.();
      });
      session.on("shell", (accept) => {
        const channel = accept();
        open(channel, (services) => this.#startShell(channel, new Shell(services, ptyRows)));
      });
      session.on("exec", (accept, _reject, { command }) => {
        const channel = accept();
        open(channel, (services) => void submit(command, createExecSession(services, channel)));
      });
    });
  }

  #startShell(channel: ServerChannel, shell: Shell): () => void {
    const { idleTimeoutMs } = this.#settings;
    const logOut = (): void => {
      shell.write("\r\nSession timed out\r\n");
      shell.close();
    };
    const idleTimer = idleTimeoutMs > 0 ? setTimeout(logOut, idleTimeoutMs) : undefined;
    this.#shells.add(shell);
    channel.on("end", () => shell.close());
    channel.on("data", (bytes: Buffer) => {
      idleTimer?.refresh();
      shell.receive(bytes);
    });
    return (): void => {
      clearTimeout(idleTimer);
      this.#shells.delete(shell);
    };
  }
}
