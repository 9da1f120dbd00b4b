import { SUBCOMMANDS, type Subcommand } from "./register.ts";

export interface Invocation {
  subcommand: Subcommand;
  firewall?: string;
  context?: string;
  newSettings?: string;
  /** For `run`: the command, exactly as typed. */
  command: string;
  /** For `diff`: up to two backups. */
  backups: string[];
}

const WORD = /^(?:"([^"]*)"|'([^']*)'|(\S+))\s*/;
const OPTION = /^--(firewall|context|new-settings)(?:=|\s+)/;
const OPTION_IN_COMMAND = /^(?:[^"]|"[^"]*")*?(?:^|\s)--/;
const LOOKS_LIKE_BACKUP = /^\d{4}-\d\d-\d\dT|[/\\]|\.(?:bak|sgs)$/i;

export const USAGE: string = [
  "Usage: /clavister <subcommand> [firewall]",
  ...Object.entries(SUBCOMMANDS).map(([name, description]) => `  ${name.padEnd(11)}${description}`),
  '/clavister run [--firewall <name>] [--context "<context>"] <command>',
  "/clavister apply [firewall] [--new-settings <file>]",
  "/clavister diff [firewall] [<backup> [<backup>]]",
].join("\n");

/** No message repeats an argument: it could be a password typed in the wrong place. */
export function parseInvocation(line: string, knownNames: string[]): Invocation {
  let rest = line.trim();
  const peek = (): string | undefined => WORD.exec(rest)?.slice(1).join("");
  const take = (): string => {
    const word = peek() ?? "";
    rest = rest.replace(WORD, "");
    return word;
  };
  const subcommand = take().toLowerCase();
  if (!Object.hasOwn(SUBCOMMANDS, subcommand)) throw new Error(`There is no such subcommand.\n${USAGE}`);
  const invocation: Invocation = { subcommand: subcommand as Subcommand, command: "", backups: [] };

  const isName = (word: string): boolean => {
    if (subcommand === "run") return knownNames.includes(word) && rest.replace(WORD, "") !== "";
    return subcommand !== "diff" || !LOOKS_LIKE_BACKUP.test(word);
  };
  while (rest) {
    const option = OPTION.exec(rest)?.[1]?.replace("-s", "S") as "firewall" | "context" | "newSettings" | undefined;
    if (option === "newSettings" && subcommand !== "apply") break;
    if (option) {
      // Of two firewalls or contexts, either could be the wrong one.
      if (invocation[option] !== undefined) break;
      rest = rest.replace(OPTION, "");
      invocation[option] = take();
    } else if (invocation.firewall === undefined && isName(peek() ?? "")) {
      invocation.firewall = take();
    } else if (subcommand === "run" && !OPTION_IN_COMMAND.test(rest)) {
      return { ...invocation, command: rest };
    } else if (subcommand === "diff" && invocation.backups.length < 2) {
      invocation.backups.push(take());
    } else {
      break;
    }
  }
  if (rest || subcommand === "run" || invocation.context !== undefined) {
    throw new Error(`Those arguments do not fit "${subcommand}". Never type a password here.\n${USAGE}`);
  }
  return invocation;
}
