import { offered, type Starter } from "@pi-clavister/subcommands/front";

export interface Step {
  /** `@name` stands for that file in the lab's folder. */
  line: string;
  /** Text that the answer must hold. */
  holds: string;
  /** The CLI's exit code. */
  code?: number;
  /** The row's name, where the subcommand's is not enough. */
  name?: string;
  /** Arguments for the CLI, which is run before each front end's turn and is not timed. */
  first?(turn: number): string[];
}

const COMMITTED = "Committed from a new login";
const PLANNED = "IPPolicy";

const moveServer = (host: number): string[] => ["run", `set IP4Address web_server Address=192.0.2.${host}`];

/** In the order in which they run: later ones need the backup, the versions and the log of earlier ones. */
export const STEPS: Step[] = [
  { line: "run stats", holds: "Uptime" },
  { line: "backup", holds: "config.sgs" },
  { line: "diff", holds: "No difference" },
  { line: "uses web_server", holds: "web_in" },
  { line: "trace 192.168.1.5 198.51.100.1 tcp/443", holds: "lan_https" },
  { line: "reach internet", holds: "nas" },
  { line: "audit", holds: "vendor_test", code: 1 },
  { line: "usage", holds: "lan_https" },
  { line: "report --out @report.html", holds: "report.html" },
  { line: "export", holds: "add IP4Address" },
  { line: "health --firewall default --full", holds: "login works" },
  { line: "doctor", holds: "of known types" },
  { line: "allow 192.168.1.5 web_server tcp/1433 --dry-run", holds: PLANNED },
  { line: "allow any any any --dry-run", holds: PLANNED, name: "allow any any any" },
  { line: "deny 192.168.1.5 internet tcp/443 --dry-run", holds: PLANNED },
  { line: "block 198.51.100.77 --dry-run", holds: "198.51.100.77" },
  { line: "publish web_server tcp/8080 --dry-run", holds: PLANNED },
  { line: "retire nas --dry-run", holds: "nas_in" },
  { line: "tidy --dry-run", holds: "IP4Address" },
  { line: "tunnel default fw0 --dry-run", holds: "IPsecTunnel" },
  { line: "plan --file @change.sgs", holds: "opens" },
  { line: "deploy --file @change.sgs --yes", holds: COMMITTED },
  { line: "history", holds: "2 added" },
  { line: "revert 1 --dry-run", holds: PLANNED },
  { line: "rollback --yes", holds: COMMITTED, first: (turn) => ["block", `198.51.100.${80 + turn}`, "--yes"] },
  { line: "changes", holds: "192.0.2.11", first: () => moveServer(11) },
  { line: "apply --yes", holds: COMMITTED, first: (turn) => moveServer(12 + turn) },
  { line: "log", holds: "cli ok" },
  { line: "list", holds: "127.0.0.1" },
  { line: "secret", holds: "key" },
  { line: "import @fleet.csv --yes", holds: "Imported 1" },
  { line: "status", holds: "default" },
  { line: "reload", holds: "read again" },
  { line: "connect", holds: "Connected" },
  { line: "disconnect", holds: "Disconnected" },
];

/** `mcp` has a row of its own, for the server's start. The others are dialogs in Pi's terminal, which wait for a person. */
const WITHOUT_STEP = ["mcp", "logins", "forget"];

export function subcommandOf({ line }: Step): string {
  return line.split(" ")[0] ?? "";
}

export function offeredTo(starter: Starter): string[] {
  return [...offered({ starter, prefix: "" }).keys()];
}

/** The subcommands that some front end offers, and that these steps leave out. */
export function missingFrom(steps: Step[]): string[] {
  const covered = [...steps.map(subcommandOf), ...WITHOUT_STEP];
  const all = new Set((["cli", "person", "model"] as const).flatMap(offeredTo));
  return [...all].filter((name) => !covered.includes(name));
}
