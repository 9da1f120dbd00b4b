import { DEFAULT_FIREWALL } from "@pi-clavister/config";
import type { Fleet } from "@pi-clavister/cos-client/core";
import { type ChatResult, chatSink } from "./chat.ts";
import { type Invocation, isForFleet, UsageError } from "./definition.ts";
import { execute } from "./execute.ts";
import type { Host } from "./host.ts";
import { type Menu, offered, spansFleet } from "./menu.ts";
import type { NextSteps } from "./next-step.ts";
import { type Parsed, parseArguments, parseLine } from "./parse.ts";

export const MODEL_MENU: Menu = { starter: "model", prefix: "/" };
export const HOW_TO_NARROW = "For what was left out, ask again with match, or for one object or one firewall.";

export interface ModelHost {
  fleet: Fleet;
  actor: "model" | "mcp";
  nextSteps: NextSteps;
  /** A script or a client will read the result as data. */
  wantsRows?: boolean;
  /** A script gets the result, and may keep it from the model. */
  isForScript?: boolean;
  signal?: AbortSignal;
  onProgress(text: string): void;
}

/** A line that starts with a slash, or arguments that come one by one, as from a tool of its own. */
export type SubcommandCall = ({ command: string; context?: string } | { args: string[] }) & {
  firewall?: string;
  match?: string;
};

export interface Answers {
  /** In the order of the fleet, after any summary. */
  parts: ChatResult[];
  /** The firewalls whose own result says where an open activation stands. */
  told: string[];
  /** The firewalls whose pending changes it lists. */
  showsChangesOf: string[];
  /** The firewalls on which it failed. */
  failedOn: string[];
}

/** No command of cOS Core starts with a slash. */
export function isSubcommand(command: string): boolean {
  return command.trimStart().startsWith("/");
}

/** Whether it is one of ours that makes edits pending. */
export function isStaging(command: string): boolean {
  const [, name = ""] = /^\s*\/(?:clavister )?\s*(\w+)/.exec(command) ?? [];
  return offered(MODEL_MENU).get(name.toLowerCase())?.effect === "changes";
}

export async function namesIn(fleet: Fleet, tag?: string): Promise<string[]> {
  return (await fleet.all(tag).catch(() => [])).map(({ name }) => name);
}

function withoutPrefix(command: string): string {
  return command.trim().replace(/^\/(?:clavister )?\s*/, "");
}

/** The firewalls that its operands name, if that is what they are. */
export function operandFirewallsOf({ name, operands }: Invocation): string[] | undefined {
  return offered(MODEL_MENU).get(name)?.operands?.areFirewalls && operands;
}

/** Throws `UsageError`. */
export function parseCall(call: SubcommandCall, firewalls: string[]): Parsed {
  if ("context" in call && call.context) throw new UsageError("A command that starts with / takes no context.");
  const parsed =
    "args" in call
      ? parseArguments(MODEL_MENU, call.args)
      : parseLine(MODEL_MENU, withoutPrefix(call.command), firewalls);
  if ("help" in parsed) return parsed;
  const { firewall, match } = call;
  const options = { firewall: firewall || undefined, ...parsed.options };
  const subcommand = offered(MODEL_MENU).get(parsed.name);
  if (firewall && operandFirewallsOf(parsed)?.includes(firewall) === false)
    throw new UsageError("The operands name the firewalls. Leave out the firewall parameter.");
  if (firewall && (options.firewall !== firewall || (isForFleet(parsed) && !spansFleet(parsed)))) {
    throw new UsageError("Name the firewall in one way only.");
  }
  // A shortened list would hide lines that match.
  if (match && subcommand?.options?.full) Object.assign(options, { full: "" });
  return { ...parsed, options };
}

/** Undefined if it is for many. */
export function onlyFirewallOf(invocation: Invocation): string | undefined {
  const subcommand = offered(MODEL_MENU).get(invocation.name);
  if (spansFleet(invocation) || operandFirewallsOf(invocation)) return undefined;
  const isForMany = isForFleet(invocation) || subcommand?.targets === "every";
  return invocation.options.firewall ?? (isForMany ? undefined : DEFAULT_FIREWALL);
}

/** For a call that cannot be read, of a subcommand whose operands are firewalls: those that it names, or else all. */
export function firewallsMeantBy(call: SubcommandCall, firewalls: string[]): string[] {
  const [name = "", ...words] = "args" in call ? call.args : withoutPrefix(call.command).split(/[\s"']+/);
  const { operands } = offered(MODEL_MENU).get(name.toLowerCase()) ?? {};
  if (!operands?.areFirewalls) return [];
  const named = firewalls.filter((firewall) => words.includes(firewall) || firewall === call.firewall);
  return named.length >= operands.min ? named : firewalls;
}

function plain(text: string, failed: boolean): ChatResult {
  return { text, whole: text, failed, isCut: false };
}

/** Runs one of our subcommands for a model, and returns the result for each firewall. */
export async function runSubcommand(
  call: SubcommandCall,
  { fleet, actor, nextSteps, signal = new AbortController().signal, onProgress }: ModelHost,
): Promise<Answers> {
  const names = await namesIn(fleet);
  const results: { position: number; result: ChatResult }[] = [];
  try {
    const parsed = parseCall(call, names);
    if ("help" in parsed) return { parts: [plain(parsed.help, false)], told: [], showsChangesOf: [], failedOn: [] };
    const only = onlyFirewallOf(parsed);
    const open: Host["open"] = ({ name, oneOfSeveral }) => {
      const position = names.indexOf(name);
      // A model saves no output as a file, so even an export gets its firewall's name.
      const label = { name, oneOfSeveral: oneOfSeveral || (name === only && position >= 0 && names.length > 1) };
      return chatSink(label, (result) => results.push({ position, result }), onProgress, call.match, HOW_TO_NARROW);
    };
    const summary = (text: string): unknown => results.push({ position: -1, result: plain(text, false) });
    const fleetView = { progress: onProgress, summary };
    const host = { actor, nextSteps, version: "", signal, fleet: async (): Promise<Fleet> => fleet, open, fleetView };
    const endings = await execute(parsed, host);
    const visited = endings.filter(({ wasVisited }) => wasVisited);
    const failedOn = visited.flatMap(({ firewall, failure }) => (failure ? firewall : []));
    const hasTurn = offered(MODEL_MENU).get(parsed.name)?.effect !== "local";
    return {
      parts: results.sort((a, b) => a.position - b.position).map(({ result }) => result),
      failedOn: (endings.some(({ failure }) => failure) && operandFirewallsOf(parsed)) || failedOn,
      told: hasTurn ? visited.map(({ firewall }) => firewall) : [],
      showsChangesOf: visited.flatMap(({ firewall, failure }) =>
        parsed.name === "changes" && !failure ? firewall : [],
      ),
    };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return {
      parts: [plain(`not sent (bad-command): ${error.message}`, true)],
      told: [],
      showsChangesOf: [],
      failedOn: firewallsMeantBy(call, names),
    };
  }
}
