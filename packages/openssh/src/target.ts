import { type Directive, mayApply } from "./config-file.ts";
import { type Destination, formatAddress } from "./destination.ts";
import { SshError } from "./error.ts";
import { Subprocess } from "./subprocess.ts";

/** A host as `ssh -G` resolves it. */
export interface Target {
  /** The host name or alias that ssh is given. */
  name: string;
  user: string;
  /** `user@hostname:port` */
  address: string;
  /** Its ProxyJump or ProxyCommand. */
  via?: string;
  /** Equal for the same account on the same machine. Equal addresses behind different jump hosts differ. */
  id: string;
  /** Every line of `ssh -G`, by its keyword in lower case. */
  settings: Record<string, string[]>;
  /** What makes ssh and scp choose these settings, apart from the name. */
  args: string[];
  /** Where the user wrote `StrictHostKeyChecking ask`. `ssh -G` cannot tell that from ssh's default. */
  asksAboutKeys: { ofTarget: boolean; ofJumpHosts: boolean };
}

const CONNECT_TIMEOUT_SECONDS = 10;
const KEEPALIVE_SECONDS = 15;

export function asOptions(options: (string | false)[]): string[] {
  return options.flatMap((option) => (option ? ["-o", option] : []));
}

export function settingOf({ settings }: Pick<Target, "settings">, keyword: string): string {
  return settings[keyword]?.[0] ?? "";
}

async function readSettings(name: string, args: string[]): Promise<Target["settings"]> {
  const ssh = new Subprocess("ssh", ["-G", "-T", ...args, "--", name], { timeout: 30_000 });
  ssh.endInput();
  if ((await ssh.closed) !== 0) {
    throw new SshError("local-setup", `ssh could not work out the settings for ${name}: ${ssh.output.stderr.trim()}`);
  }
  const settings: Target["settings"] = {};
  for (const [, keyword = "", value = ""] of ssh.output.stdout.matchAll(/^(\w+) (.*)$/gm)) {
    settings[keyword] = [...(settings[keyword] ?? []), value];
  }
  return settings;
}

function identify(name: string, settings: Target["settings"]): Pick<Target, "user" | "address" | "via" | "id"> {
  const value = (keyword: string): string => settingOf({ settings }, keyword);
  const address = formatAddress(value("user"), value("hostname"), value("port"));
  const via = (value("proxyjump") || value("proxycommand")).replaceAll("%n", name) || undefined;
  return { user: value("user"), address, via, id: JSON.stringify([address, via, value("hostkeyalias")]) };
}

export async function resolveTarget(
  { name, user, port }: Destination,
  configFile: string | undefined,
  config: Directive[],
): Promise<Target> {
  const args = [
    ...(configFile ? ["-F", configFile] : []),
    ...asOptions([user !== undefined && `User=${user}`, port !== undefined && `Port=${port}`]),
  ];
  const settings = await readSettings(name, args);
  const asks = config.filter(
    ({ keyword, values }) => keyword === "stricthostkeychecking" && /^ask$/i.test(`${values}`),
  );
  const ofTarget =
    settingOf({ settings }, "stricthostkeychecking") === "ask" && asks.some((ask) => mayApply(ask, name));
  return {
    name,
    ...identify(name, settings),
    settings,
    args,
    asksAboutKeys: { ofTarget, ofJumpHosts: asks.length > 0 },
  };
}

/** A login reads the config anew, and must not lead anywhere but to the target that the caller looked at. */
export async function assertUnchanged({ name, args, id, address }: Target): Promise<void> {
  if (identify(name, await readSettings(name, args)).id === id) return;
  throw new SshError("local-setup", `The SSH config changed, and ${name} no longer leads to ${address}. Try again.`);
}

/** Arguments for a login: the user's config, less what would get in the way, plus defaults that it leaves open. */
export function loginArgs(target: Target, { canAsk }: { canAsk: boolean }): string[] {
  const is = (keyword: string, value: string): boolean => settingOf(target, keyword) === value;
  // Only ssh's question gives a new key's fingerprint. Either policy refuses a changed key, which "no" would let by.
  const policy = canAsk && is("batchmode", "no") ? "ask" : "accept-new";
  const strict = is("stricthostkeychecking", "true") || target.asksAboutKeys.ofTarget;
  const options = asOptions([
    "RemoteCommand=none",
    "ClearAllForwardings=yes",
    "ControlPersist=no",
    "LogLevel=INFO",
    !canAsk && "BatchMode=yes",
    !strict && `StrictHostKeyChecking=${policy}`,
    is("updatehostkeys", "ask") && "UpdateHostKeys=no",
    is("forkafterauthentication", "yes") && "ForkAfterAuthentication=no",
    is("stdinnull", "yes") && "StdinNull=no",
    is("serveraliveinterval", "0") && `ServerAliveInterval=${KEEPALIVE_SECONDS}`,
    // Behind a jump host this limit would run out while its password is being typed.
    is("connecttimeout", "none") && !(canAsk && target.via) && `ConnectTimeout=${CONNECT_TIMEOUT_SECONDS}`,
  ]);
  return [...target.args, ...options];
}
