// How the firmware draws its CLI, and what it makes of a typed line.
import { Fault } from "../../safety/fault.ts";
import type { Question, Reading } from "./examination.ts";
import { LONG_LINE, PAGED_HELP } from "./probes.ts";

function controlsOf({ drawing }: Reading): string {
  if (!drawing) return "unknown";
  const { csi, controlStrings, backspaces, carriageReturns } = drawing.controls;
  return `${csi + controlStrings} escapes, ${backspaces} backspaces, ${carriageReturns} returns, ${drawing.lineEnds} line ends`;
}

function linesOf({ output }: Reading): string {
  return `${output.split("\n").length} lines`;
}

/** Those about terminal controls look again at what the checks have read. */
export const TERMINAL: Question[] = [
  [
    "Prompt spacing",
    async (examination): Promise<string> => {
      const [indent, after, below] = (await examination.send("about")).drawing?.promptSpacing.split(" ") ?? [];
      return below === undefined ? "unknown" : `${indent} spaces before, ${after} after, ${below} line ends below`;
    },
  ],
  [
    "Factory name",
    async (examination): Promise<string> =>
      (await examination.send("about")).device === "Device"
        ? "kept, so examples in help look like the prompt"
        : "changed",
  ],
  ...(
    [
      ["a short reply", "about"],
      ["a long line", LONG_LINE],
      ["paged help", PAGED_HELP],
    ] as const
  ).map(
    ([subject, command]): Question => [
      `Controls in ${subject}`,
      async (examination): Promise<string> => {
        const reading = await examination.send(command);
        return `${controlsOf(reading)} in ${linesOf(reading)}`;
      },
    ],
  ),
  [
    "Pager outside help",
    async (examination): Promise<string> => {
      const reading = await examination.ask("show");
      if (!reading) return 'unknown, as "show" was refused';
      return `${reading.pagerMarker ? `advanced ${reading.pagesAdvanced} time(s)` : "none"} in ${linesOf(reading)}`;
    },
  ],
  [
    "Letter case",
    async (examination): Promise<string> => {
      const verdicts: string[] = [];
      for (const [subject, proper, other] of [
        ["commands", "about", "ABOUT"],
        ["types", "show Device", "show device"],
      ] as const) {
        const [expected, got] = [await examination.ask(proper), await examination.ask(other)];
        const verdict = !expected
          ? "unknown"
          : got?.output === expected.output
            ? "ignored"
            : got
              ? "unknown"
              : "counts";
        verdicts.push(`${verdict} in ${subject}`);
      }
      return verdicts.join(", ");
    },
  ],
  [
    "Late output",
    async (examination): Promise<string> => {
      // The firewall's own address, so that no packet leaves it.
      const reading = await examination.ask("ping 127.0.0.1");
      if (!reading?.drawing) return 'unknown, as "ping" was refused';
      const order = reading.drawing.endedAtPrompt ? "ends with the prompt" : "goes on after the prompt";
      return `ping ${order}, with ${controlsOf(reading)}`;
    },
  ],
];

/** A key costs the connection, so this comes last. */
export const QUESTION_MARK: Question = [
  "Question mark",
  async (examination): Promise<string> => {
    try {
      await examination.ask("help ?");
      return "an ordinary character";
    } catch (error) {
      if (error instanceof Fault && error.code === "line-rewritten") return "a help key";
      throw error;
    }
  },
];
