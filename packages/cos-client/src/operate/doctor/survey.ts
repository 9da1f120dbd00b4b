import { toFault } from "../../safety/explain.ts";
import { cancelled, type Fault } from "../../safety/fault.ts";
import { BEHAVIOUR } from "./behaviour.ts";
import type { Survey } from "./check.ts";
import type { Examination } from "./examination.ts";
import { LAYOUT_QUESTIONS } from "./layouts.ts";
import { helpQuestions, NAMES_IN_FILE } from "./names.ts";
import { QUESTION_MARK, TERMINAL } from "./terminal.ts";

/** Each costs a wait and a new login. */
const MAX_BROKEN_READS = 3;

const NEEDS_A_CHANGE =
  "when the prompt returns from activate and whether the session survives it, an early commit, when the pending list " +
  "empties, edits after a rollback, sessions after a lock-out, when a rename shows, uploads, what script -create holds, " +
  "the wording of confirmations and of ping -srcif, and when a schedule ends";

/** Settles by reading what is unknown about real firmware. No answer is a failure, and none identifies the firewall. */
export async function runSurvey(examination: Examination, survey: Survey): Promise<[name: string, answer: string][]> {
  const { transaction } = examination;
  // Otherwise a refusal in unknown words would pass for a layout.
  await transaction.learnErrorWording().catch(toFault);
  const questions = [
    ...BEHAVIOUR,
    NAMES_IN_FILE,
    ...TERMINAL,
    ...LAYOUT_QUESTIONS,
    ...helpQuestions(survey),
    QUESTION_MARK,
  ];
  const answers: [string, string][] = [];
  const broken = new Set<Fault>();
  for (const [index, [name, answer]] of questions.entries()) {
    if (broken.size >= MAX_BROKEN_READS) {
      answers.push([
        "Not asked",
        `${questions.length - index} more questions, after ${broken.size} reads that broke off`,
      ]);
      break;
    }
    const text = await answer(examination).catch((error: unknown) => {
      const fault = toFault(error);
      broken.add(fault);
      const start = fault.output ? `\n${examination.layout(fault.output)}` : "";
      return `unknown (${fault.code})${start}`;
    });
    if (transaction.signal.aborted) throw cancelled();
    answers.push([name, text]);
  }
  return [...answers, ["Only a change could settle", NEEDS_A_CHANGE]];
}
