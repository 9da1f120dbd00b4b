import { hasBareQuestionMark, splitWords } from "./command-line.ts";
import { type LateOutput, lateOutputOf } from "./late-output.ts";

/** What is known of a command. These are hints for framing, never permissions. */
export interface CommandTraits {
  /** The first word, in lower case. */
  verb: string;
  /** It is an exact form that is known to change nothing. */
  readOnly: boolean;
  /** Its output may hold example or recorded prompts. */
  mayQuotePrompt: boolean;
  /** Where an error message can stand without being data. */
  errorsAt: "any-line" | "first-line" | "usage-only";
  late?: LateOutput;
}

const BARE = /^$/;
const ANYTHING = /^/;

/**
 * For each verb, the arguments that keep it read-only. The same verb often changes state with another option, and
 * options can be abbreviated, so this lists what is allowed.
 */
const READ_ONLY_ARGUMENTS = new Map<string, RegExp>([
  ["about", /^(?:-verbose)?$/],
  ["appcontrol", BARE],
  ["connections", /^-(?:show|verbose|all|ipv[46]|(?:num|protocol|(?:src|dest)(?:ip|port|iface))=\S+)$/],
  ["dhcpserver", /^-(?:show|rules|leases)$/],
  ["frags", BARE],
  ["ha", BARE],
  ["help", ANYTHING],
  ["history", BARE],
  ["ifstat", /^[^-]/],
  ["ls", ANYTHING],
  ["mem", BARE],
  ["memory", BARE],
  ["ping", ANYTHING],
  ["routes", /^(?:[^-]|-(?:all|verbose|(?:num|lookup)=\S+)$)/],
  ["rules", /^(?:[^-]|-(?:verbose|(?:num|type|ruleset)=\S+)$)/],
  ["script", /^-(?:show|name=\S+)$/],
  ["sessionmanager", /^-list$/],
  ["show", ANYTHING],
  ["stats", BARE],
  ["time", BARE],
  ["traceroute", ANYTHING],
]);

const QUOTING_VERBS = [
  "help",
  "history",
  "script",
  "echo",
  "dconsole",
  "techsupport",
  "cfglog",
  "sysmsgs",
  "crashdump",
];
const CONFIGURING_VERBS = [
  "add",
  "set",
  "delete",
  "undelete",
  "pskgen",
  "reject",
  "reset",
  "cc",
  "activate",
  "commit",
  "cancel",
];
const HELP_OPTIONS = ["-h", "-help"];

export function commandTraits(command: string): CommandTraits {
  const words = splitWords(command.toLowerCase());
  const [verb = "", ...rest] = words;
  const allowed = READ_ONLY_ARGUMENTS.get(verb);
  const asksForHelp = hasBareQuestionMark(command) || rest.some((word) => HELP_OPTIONS.includes(word));
  const configures = CONFIGURING_VERBS.includes(verb) || (verb === "script" && rest.includes("-execute"));
  const listsErrors =
    verb === "cfglog" || (verb === "show" && rest.some((word) => word.length > 1 && "-errors".startsWith(word)));
  return {
    verb,
    readOnly: allowed !== undefined && rest.every((word) => allowed.test(word)),
    mayQuotePrompt: asksForHelp || QUOTING_VERBS.some((quoting) => quoting.startsWith(verb)),
    errorsAt: listsErrors ? "usage-only" : configures && !asksForHelp ? "any-line" : "first-line",
    late: asksForHelp ? undefined : lateOutputOf(words),
  };
}

const LIFECYCLE_STEPS = ["activate", "commit", "cancel"] as const;

/** Which step of an activation the command is, if any. Verbs can be abbreviated. */
export function lifecycleStep(command: string): (typeof LIFECYCLE_STEPS)[number] | undefined {
  const { verb, mayQuotePrompt } = commandTraits(command);
  return verb.length < 3 || mayQuotePrompt ? undefined : LIFECYCLE_STEPS.find((step) => step.startsWith(verb));
}
