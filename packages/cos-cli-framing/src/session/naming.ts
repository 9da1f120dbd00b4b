import type { CommandTraits } from "../grammar/command-traits.ts";
import { hasPlainName, type Prompt } from "../shapes/prompt.ts";
import { RESET_COMMAND } from "../syntax/context.ts";

/** `glued`: our own prompt, behind a last line of output that had no line end. */
export type Verdict = "ours" | "glued" | "foreign";

/** Decides which names a prompt may bear. */
export class Naming {
  /** A stalled banner can pass for a prompt, so the name counts only once a command has returned it. */
  confirmed = false;
  /** An activation or its rollback can rename the device at any later moment. */
  activated = false;

  /** Output that quotes prompts is safe only if every other name can be ruled out. */
  isSureFor({ mayQuotePrompt }: CommandTraits): boolean {
    return this.confirmed && !(this.activated && mayQuotePrompt);
  }

  judge(seen: Prompt, known: Prompt, command: string, traits: CommandTraits): Verdict {
    if (seen.name === known.name || command === RESET_COMMAND) return "ours";
    const mayRename = !traits.readOnly || !this.confirmed || (this.activated && !traits.mayQuotePrompt);
    // A path in the output has the shape of a prompt, but not the context.
    if (!mayRename || (seen.context !== known.context && traits.verb !== "cc")) return "foreign";
    const prefix = seen.name.endsWith(known.name) ? seen.name.slice(0, -known.name.length) : "";
    const explained = command.includes(seen.name) || (this.activated && hasPlainName(seen));
    return /\w/.test(prefix) && !explained ? "glued" : "ours";
  }
}
