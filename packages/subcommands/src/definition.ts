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
  /** Its value is any file of the user's, so a model is not offered it. */
  readsFile?: true;
  /** It is about the commit, which a model sends itself, so a model is not offered it. */
  commits?: true;
  /** With it, one result comes from every firewall, or from those of `--tag`, and `--firewall` only says where to start. */
  spansFleet?: true;
}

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
  /** `local` uses no network. `saves` reads the firewall and writes a file here. */
  effect: "local" | "reads" | "saves" | "changes";
  startedBy: Starter[];
  /** `one` firewall; `fleet`, which is one, `--all` or `--tag`; `every`, which is all unless one is named; or `none`. */
  targets: "one" | "fleet" | "every" | "none";
  operands?: OperandsDefinition;
  options?: Record<string, OptionDefinition>;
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

export function spansFleet(definition: Definition | undefined, { options }: Pick<Invocation, "options">): boolean {
  return Object.keys(options).some((name) => definition?.options?.[name]?.spansFleet);
}

/** Wrong arguments, or an unreadable file that they name. Nothing was sent. The message never repeats a value. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}
