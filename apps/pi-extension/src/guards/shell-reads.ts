import { basename, matchesGlob } from "node:path";
import { listFolder } from "./disk.ts";
import type { GuardedFile, GuardedFiles } from "./guarded-files.ts";
import { type Argument, findProgramRuns, type ProgramRun, pathsOf } from "./shell-expansion.ts";

export interface ShellReads {
  /** A guarded file that the command would print, in lines that cannot be told from others. */
  printed: GuardedFile | undefined;
  /** Its recursive searches whose lines start with their file's name, so that they can be filtered. */
  searches: { cwd: string; roots: string[] }[];
}

export const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.replaceAll(" ", "|")})$`);

// Any other program, such as ssh -i, cp or sha256sum, may use a guarded file.
const PRINTERS = oneOf(
  "[zg]?cat bzcat xzcat bat tac nl head tail z?less z?more strings od xxd hexdump hd base32 base64 " +
    "cut sort uniq paste join comm column fold fmt pr rev expand iconv dd xmllint z?diff sdiff",
);
/** Their first operand is a pattern or a script, unless an option gives that. */
const SCRIPTED = oneOf("z?[ef]?grep rg ag ack sed [gm]?awk jq yq");
const SEARCHERS = oneOf("z?[ef]?grep rg ag ack");
const ALWAYS_RECURSIVE = oneOf("rg ag ack");
/** They take a file only after `<`. The empty name is that of `$(< file)`. */
const INPUT_PRINTERS = /^(?:tr|tee|read|mapfile|)$/;
const KEEP_LINES_WHOLE = oneOf("head tail sort uniq wc [ef]?grep");

const GIVES_SCRIPT = /^(?:-[a-zA-Z]*[ef]|--(?:regexp|file|expression)(?:=.*)?)$/;
const SEARCH_OPTION_WITH_VALUE = /^(?:-[a-zA-Z]*[ABCemgt]|--(?:regexp|include|exclude|exclude-dir|glob|type))$/;
const RECURSIVE = /^(?:-[a-zA-Z]*[rR]|--(?:dereference-)?recursive$|(?:--directories=)?recurse$)/;
const PRINTS_NO_LINES = /^(?:-[a-zA-Z]*[lcq]|--(?:files|files-with(?:out)?-match(?:es)?|count|quiet)$)/;
const DROPS_NAMES = /^(?:-[a-zA-Z]*[hzZ0p]|--(?:no-filename|null|heading|json|pretty))/;
const CHANGES_LINES = /^(?:-[a-zA-Z]*[onbH]|--(?:only-matching|line-number))/;
/** `uniq -c` moves the name from the start of the line, and `tail -c` can cut it off. */
const COUNTS = /^(?:-c|--bytes|--count)/;

export function has({ args }: ProgramRun, option: RegExp): boolean {
  return args.some(({ text }) => option.test(text));
}

function operandsOf(run: ProgramRun): Argument[] {
  const { program, args } = run;
  if (program === "dd") {
    const inputs = args.filter(({ text }) => text.startsWith("if="));
    return inputs.map((input) => ({ ...input, text: input.text.slice(3), glob: input.glob.slice(3) }));
  }
  if (program === "find") {
    const end = args.findIndex(({ text }) => /^(?:-[a-z]|[(!])/.test(text));
    return args.slice(0, end < 0 ? undefined : end).filter(({ text }) => !text.startsWith("-"));
  }
  const isValue = (at: number): boolean =>
    SEARCHERS.test(program) && SEARCH_OPTION_WITH_VALUE.test(args[at - 1]?.text ?? "");
  const operands = args.filter(({ text }, at) => !text.startsWith("-") && !isValue(at));
  return SCRIPTED.test(program) && !has(run, GIVES_SCRIPT) ? operands.slice(1) : operands;
}

function isRecursive(run: ProgramRun): boolean {
  const readsPipe = operandsOf(run).length === 0 && run.from !== undefined;
  if (ALWAYS_RECURSIVE.test(run.program)) return !readsPipe;
  return (SEARCHERS.test(run.program) && has(run, RECURSIVE)) || run.program === "find";
}

function rootsOf(run: ProgramRun): string[] {
  const operands = operandsOf(run);
  return operands.length === 0 ? [run.cwd] : operands.flatMap((operand) => pathsOf(operand, run.cwd));
}

/** The first guarded file that a recursive run comes to, among the names that it is limited to. */
function firstReached(run: ProgramRun, files: GuardedFiles): GuardedFile | undefined {
  const names = run.args.flatMap(({ text }, at) => {
    const isName = /^(?:-i?name|--include|-g|--glob)$/.test(run.args[at - 1]?.text ?? "");
    return isName ? text : (/^--(?:include|glob)=(.*)/.exec(text)?.[1] ?? []);
  });
  const isLimited = names.length > 0 && !has(run, /^(?:!|-not$|-prune$|--glob=!)/);
  const isNamed = ({ path }: GuardedFile): boolean =>
    names.some((name) => matchesGlob(basename(path).toLowerCase(), basename(name).toLowerCase()));
  return rootsOf(run)
    .flatMap((root) => files.under(root))
    .find((file) => !isLimited || isNamed(file));
}

/** The first guarded file that a run such as `ls` names, or that lies directly in a folder that it names. */
function firstListed(run: ProgramRun, files: GuardedFiles): GuardedFile | undefined {
  return rootsOf(run)
    .flatMap((root) => [root, ...listFolder(root)])
    .map((path) => files.at(path))
    .find(Boolean);
}

/** Whether the lines that a run prints pass every later stage unchanged. */
function staysWhole({ to }: ProgramRun, runs: ProgramRun[]): boolean {
  if (to === undefined) return true;
  const stages = runs.filter(({ from }) => from === to);
  const passesOn = (stage: ProgramRun): boolean => {
    if (stage.isFed || !KEEP_LINES_WHOLE.test(stage.program)) return false;
    if (stage.program !== "wc" && has(stage, SEARCHERS.test(stage.program) ? CHANGES_LINES : COUNTS)) return false;
    return staysWhole(stage, runs);
  };
  return stages.length > 0 && stages.every(passesOn);
}

/** Whether each line that a search finds comes out whole, after its file's name. */
function keepsNames(run: ProgramRun, runs: ProgramRun[]): boolean {
  if (has(run, DROPS_NAMES) || (run.program === "rg" && has(run, /^-[a-zA-Z]*I/))) return false;
  return staysWhole(run, runs);
}

function printsContent(run: ProgramRun): boolean {
  if (SEARCHERS.test(run.program)) return !has(run, PRINTS_NO_LINES);
  return PRINTERS.test(run.program) || SCRIPTED.test(run.program);
}

/** What a `bash` command would show of the guarded files. It knows the usual ways to read a file, not every way. */
export function findShellReads(line: string, cwd: string, files: GuardedFiles): ShellReads {
  const runs = findProgramRuns(line, cwd);
  const firstNamed = (args: Argument[], run: ProgramRun): GuardedFile | undefined =>
    args
      .flatMap((arg) => pathsOf(arg, run.cwd))
      .map((path) => files.at(path))
      .find(Boolean);
  const reads: ShellReads = { printed: undefined, searches: [] };
  let printsListedFiles = false;

  for (const run of runs) {
    if (printsContent(run) || INPUT_PRINTERS.test(run.program)) reads.printed ??= firstNamed(run.inputs, run);
    if (!printsContent(run)) continue;
    const operands = operandsOf(run);
    reads.printed ??= firstNamed(operands, run);
    printsListedFiles ||= run.isFed || [...operands, ...run.inputs].some(({ isUnknown }) => isUnknown);
    const comparesFolders = run.program === "diff" && operands.length > 0;
    if (!comparesFolders && !isRecursive(run)) continue;
    if (!comparesFolders && keepsNames(run, runs)) reads.searches.push({ cwd: run.cwd, roots: rootsOf(run) });
    else reads.printed ??= firstReached(run, files);
  }

  // As in `find … | xargs cat` and `cat $(ls …)`: the files are those that another program names.
  for (const run of printsListedFiles ? runs.filter((each) => !printsContent(each)) : []) {
    if (isRecursive(run)) reads.printed ??= firstReached(run, files);
    else if (/^(?:ls|echo|printf|realpath|readlink)$/.test(run.program)) reads.printed ??= firstListed(run, files);
  }
  return reads;
}
