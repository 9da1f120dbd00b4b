import { isKnownRead } from "@pi-clavister/cos-cli-framing";

/** A read that fails on every firewall, and changes nothing. */
export const WRONG_READ = "show NoSuchType";

const EDIT = /^(?:add|set|del(?:ete?)?|undelete|reject)\s/i;
const CONFIRMATION = /^\s*(?:added|created|modified|updated|removed|deleted|restored|discarded|rejected|warning)\b/i;
const COMPLAINT = /\b(?:not|no|invalid|unknown|illegal|bad|fail\w*|denied|refused|missing|required|already)\b/i;
/** The words before the first that varies: a quote, a bracket, a colon or the wrong type itself. */
const OPENING = /^[^"'(:[]*?(?=\s*(?:["'(:[]|NoSuchType|$))/;

/** How one firewall words an error, where that is not a way that the framing knows. */
export class ErrorWording {
  isLearnt = false;
  /** Undefined if the framing knows the wording. */
  #opening: string | undefined;

  /** `answer` is what the firewall said to `WRONG_READ`, unless that was recognised as an error. */
  learn(answer: string | undefined): void {
    this.isLearnt = true;
    const line = answer?.split("\n").findLast((each) => each.includes("NoSuchType")) ?? answer?.split("\n")[0];
    this.#opening = line === undefined ? undefined : (OPENING.exec(line.trim())?.[0] ?? "");
  }

  /** Whether the answer to an edit is neither silence nor a confirmation, so that the wording is worth a round trip. */
  isInDoubt(command: string, output: string): boolean {
    return EDIT.test(command) && output !== "" && !output.split("\n").some((line) => CONFIRMATION.test(line));
  }

  isError(command: string, output: string): boolean {
    const opening = this.#opening;
    if (opening === undefined) return false;
    const lines = output.split("\n", isKnownRead(command) ? 1 : undefined).map((line) => line.trim());
    if (/\S{3}/.test(opening) && lines.some((line) => line.startsWith(opening))) return true;
    return this.isInDoubt(command, output) && COMPLAINT.test(output);
  }
}
