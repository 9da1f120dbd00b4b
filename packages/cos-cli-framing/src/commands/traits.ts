import { hasBareQuestionMark, splitWords } from "../syntax/words.ts";
import { type LateOutput, lateOutputOf } from "./late-output.ts";
import { forgesSource, isReadOnly } from "./reads.ts";

/** What is known about how a command behaves. It helps to find the end of the reply. */
export interface CommandTraits {
  /** The first word, in lower case. */
  verb: string;
  /** It is an exact form that is known to change nothing on the firewall. */
  readOnly: boolean;
  /** Its output may hold example or recorded prompts. */
  mayQuotePrompt: boolean;
  /**
   * Which lines may be an error message, as opposed to data that reads like one. `labelled-lines` is the first line
   * and any that starts with `Error:`, and `before-data` is those of them that come before a table or an object.
   * `usage-only` is for commands that list errors: only a syntax error counts.
   */
  errorsAt: "any-line" | "labelled-lines" | "before-data" | "first-line" | "usage-only";
  /** Set if it may go on printing after its prompt has returned. */
  late?: LateOutput;
}

export const MIN_ABBREVIATION_LENGTH = 3;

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
/** These forms of `script` print no script's text. */
const SCRIPT_HOUSEKEEPING = /^script(?: -(?:create|remove) -name=\S+)?$/;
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
const HELP_OPTIONS = ["-h", "-help", "-?", "?"];

function errorsAt(
  [verb = "", ...rest]: string[],
  { readOnly, mayQuotePrompt, late }: Omit<CommandTraits, "errorsAt">,
): CommandTraits["errorsAt"] {
  const listsErrors = verb === "show" && rest.some((word) => word.length > 1 && "-errors".startsWith(word));
  if (listsErrors || verb === "cfglog") return "usage-only";
  if (verb === "help" || rest.some((word) => HELP_OPTIONS.includes(word))) return "first-line";
  const runsScript = verb === "script" && rest.length > 0 && !rest.includes("-show");
  if (runsScript || CONFIGURING_VERBS.some((configuring) => configuring.startsWith(verb))) return "any-line";
  if (late) return "labelled-lines";
  // Logs and histories hold errors as data.
  if (mayQuotePrompt && verb !== "script") return "first-line";
  return readOnly ? "before-data" : "labelled-lines";
}

export function commandTraits(command: string): CommandTraits {
  const words = splitWords(command.toLowerCase());
  const [verb = "", ...rest] = words;
  const readOnly = isReadOnly(words);
  const asksForHelp = hasBareQuestionMark(command) || rest.some((word) => HELP_OPTIONS.includes(word));
  const quotes =
    QUOTING_VERBS.some((quoting) => quoting.startsWith(verb)) && !SCRIPT_HOUSEKEEPING.test(words.join(" "));
  const mayQuotePrompt = asksForHelp || quotes;
  const late = asksForHelp ? undefined : lateOutputOf(words);
  const traits = { verb, readOnly, mayQuotePrompt, late };
  return { ...traits, errorsAt: errorsAt(words, traits) };
}

const LIFECYCLE_STEPS = ["activate", "commit", "cancel"] as const;

/** Which step of an activation the command is, if any. Verbs can be abbreviated or quoted. */
export function lifecycleStep(command: string): (typeof LIFECYCLE_STEPS)[number] | undefined {
  const [typed = "", ...rest] = splitWords(command.toLowerCase());
  const verb = typed.replaceAll('"', "");
  if (rest.some((word) => HELP_OPTIONS.includes(word))) return undefined;
  return verb.length < MIN_ABBREVIATION_LENGTH ? undefined : LIFECYCLE_STEPS.find((step) => step.startsWith(verb));
}

/** Whether the command is an exact form that is known to change nothing, and to forge no packet. */
export function isKnownRead(command: string): boolean {
  return commandTraits(command).readOnly && !isForgedProbe(command);
}

/** Whether it is an exact `ping` or `traceroute` that changes nothing, but sends a packet with a forged source. */
export function isForgedProbe(command: string): boolean {
  const words = splitWords(command.toLowerCase());
  return forgesSource(words) && isReadOnly(words);
}
