import type { CommandTraits } from "../commands/traits.ts";
import { hasPlainName, type Prompt } from "../shapes/prompt.ts";
import { RESET_COMMAND } from "../syntax/context.ts";

/** `ours`: the device's prompt. `glued`: ours, at the end of a line of output. `foreign`: output that looks like one. */
export type PromptOwner = "ours" | "glued" | "foreign";

/** Tells the device's prompt from look-alikes by its name, and knows when that name may have changed. */
export class DeviceName {
  /** A command has ended at this name. Until then, the first prompt may have been an example in the banner. */
  confirmed = false;
  /** An activation or its rollback can rename the device at any later moment. */
  activated = false;

  /** Whether the known name is enough to find the end of this command. If not, a reset must learn the name first. */
  isReliableFor({ mayQuotePrompt }: CommandTraits): boolean {
    return this.confirmed && !(this.activated && mayQuotePrompt);
  }

  ownerOf(seen: Prompt, known: Prompt, command: string, traits: CommandTraits): PromptOwner {
    if (seen.name === known.name || command === RESET_COMMAND) return "ours";
    const mayRename = !traits.readOnly || !this.confirmed || (this.activated && !traits.mayQuotePrompt);
    // A new name is believed only in the same context: a path such as `C:/logs>` in the output looks like a prompt too.
    if (!mayRename || (seen.context !== known.context && traits.verb !== "cc")) return "foreign";
    const prefix = seen.name.endsWith(known.name) ? seen.name.slice(0, -known.name.length) : "";
    const explained = command.includes(seen.name) || (this.activated && hasPlainName(seen));
    return /\w/.test(prefix) && !explained ? "glued" : "ours";
  }
}
