import type { OptionName } from "./options.ts";

/** What people come to do, in the order of the help. */
export const JOB_GROUPS = ["ask", "change", "look back", "operate", "set up"] as const;
export type JobGroup = (typeof JOB_GROUPS)[number];

/** Where a subcommand can be started: by a person in Pi, from a shell, or by a model, in Pi or over MCP. */
export type Starter = "person" | "cli" | "model";

export interface OptionDefinition {
  /** What its value is called in help. An option without one is a switch. */
  value?: string;
  help: string;
  /** Takes the place of `help` in a front end where the option can do more or less. */
  helpFor?: Partial<Record<Starter, string>>;
  /** It may be given several times. Its values are joined by line breaks. */
  repeats?: true;
  /** It speaks of one firewall, so it is given once for each where the operands name several. */
  ofOneFirewall?: true;
  /** Its only values, in any case. The first is the default. */
  choices?: readonly string[];
  /** Its value is any file of the user's, or goes with one, so a model is not offered it. */
  readsFile?: true;
  /** In a shell, `-` stands for standard input. */
  takesStdin?: true;
  /** It is about the commit, which a model sends itself, so a model is not offered it. */
  commits?: true;
  /** With it, one result comes from every firewall, or from those of `--tag`, and `--firewall` only says where to start. */
  spansFleet?: true;
}

/** What a subcommand may add to an option. It cannot change the option's meaning or syntax. */
export interface OptionUse extends Pick<OptionDefinition, "choices"> {
  /** Follows the option's help, in brackets. */
  detail?: string;
  notForModel?: true;
}

export type OptionUses = Partial<Record<OptionName, true | OptionUse>>;

export interface OperandsDefinition {
  /** As help shows them, such as `[<from> [<to>]]`. */
  usage: string;
  min: number;
  max: number;
  /** Where a firewall's name may come first: any first word that does not match this is one. */
  looksLike?: RegExp;
  /** Where there is no shell to quote for, the rest of the line is one operand, exactly as typed. */
  restOfLine?: true;
  /** Each operand is a firewall that the subcommand works on. */
  areFirewalls?: true;
  /** Each operand is any file of the user's, so a model is not offered them. */
  areFiles?: true;
  /** For each operand, the names of the configuration that complete it. */
  names?: readonly ("places" | "services")[];
}

/** All that a front end needs to offer a subcommand. */
export interface Definition {
  summary: string;
  job: JobGroup;
  /** `local` uses no network. `saves` reads the firewall and writes a file here. */
  effect: "local" | "reads" | "saves" | "changes";
  startedBy: Starter[];
  /** `one` firewall; `fleet`, which is one, `--all` or `--tag`; `every`, which is all unless one is named; or `none`. */
  targets: "one" | "fleet" | "every" | "none";
  operands?: OperandsDefinition;
  /** Beside those that `targets` and `json` bring. */
  options?: OptionUses;
  /** The fields of its JSON result, beside `firewall`, `ok` and `error`. */
  json?: string[];
}

/** A subcommand with its checked arguments. A switch that is given has the value "". */
export interface Invocation {
  name: string;
  operands: string[];
  options: Record<string, string | undefined>;
}

export function isForFleet({ options }: Pick<Invocation, "options">): boolean {
  return "all" in options || "tag" in options;
}

/** Wrong arguments, or an unreadable file that they name. Nothing was sent. The message never repeats a value. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
