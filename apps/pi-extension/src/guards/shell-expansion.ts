import { globSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { orElse } from "./disk.ts";
import { parseShell, type Scope, type ShellCommand, type Word } from "./shell-syntax.ts";

/** A word, with what only the running shell can know written as `*`. */
export interface Argument {
  text: string;
  /** The same as a glob, in which quoted characters match only themselves. */
  glob: string;
  isGlob: boolean;
  /** It starts with another command's output, or with a variable that is not known. */
  isUnknown: boolean;
}

/** A program as the command line runs it, without `sudo` and the like. */
export interface ProgramRun {
  program: string;
  args: Argument[];
  inputs: Argument[];
  cwd: string;
  /** `xargs` or `find -exec` adds to its arguments. */
  isFed: boolean;
  command: ShellCommand;
}

const KEYWORDS = /^(?:if|then|elif|else|while|until|do|[!{]|export|local|declare|readonly)$/;
const WRAPPERS = /^(?:sudo|doas|env|command|builtin|exec|time|timeout|nice|nohup|stdbuf|busybox|xargs)$/;
const WRAPPER_OPTION_WITH_VALUE = /^-[ugnILPdsk]$/;
const SHELLS = /^(?:ba|da|z|k)?sh$/;
const ASSIGNMENT = /^(\w+)=/;
const UNKNOWN: Argument = { text: "*", glob: "*", isGlob: true, isUnknown: true };

function literally(text: string): Argument {
  return { text, glob: text.replace(/[*?[{(]/g, "[$&]"), isGlob: false, isUnknown: false };
}

function concatenate(pieces: Argument[]): Argument {
  return {
    text: pieces.map(({ text }) => text).join(""),
    glob: pieces.map(({ glob }) => glob).join(""),
    isGlob: pieces.some(({ isGlob }) => isGlob),
    isUnknown: pieces.find(({ text }) => text)?.isUnknown ?? false,
  };
}

/** One level at a time, since Node's wildcards do not enter a linked folder and bash's do. */
function expandGlob(glob: string, cwd: string): string[] {
  // To bash, two stars are one unless it is told otherwise.
  const levels = glob.replace(/\*+/g, "*").match(/(?:\{[^{}]*\}|[^/])+/g) ?? [];
  const descend = (folder: string, level: string): string[] =>
    (/[*?[{]/.test(level) ? orElse([], () => globSync(level, { cwd: folder })) : [level]).map((name) =>
      resolve(folder, name),
    );
  return levels.reduce(
    (folders, level) => folders.flatMap((folder) => descend(folder, level)),
    [glob.startsWith("/") ? "/" : cwd],
  );
}

/** The absolute paths that an argument stands for. */
export function pathsOf({ text, glob, isGlob, isUnknown }: Argument, cwd: string): string[] {
  if (isUnknown || !text) return [];
  return [resolve(cwd, text), ...(isGlob ? expandGlob(glob, cwd) : [])];
}

/** Follows `cd` and variables through a command line, as far as they can be known without running it. */
class Shell {
  readonly runs: ProgramRun[] = [];
  /** A loop's variable has several values. */
  readonly #variables = new Map<string, Argument[]>();
  readonly #folders = new Map<Scope, string>();
  readonly #start: string;
  #cwd: string;

  constructor(cwd: string) {
    this.#start = cwd;
    this.#cwd = cwd;
  }

  follow(line: string): void {
    for (const command of parseShell(line)) {
      this.#cwd = this.#folderOf(command.scope);
      const words = [...command.words];
      while (words[0] && this.#takePrefix(words[0])) words.shift();
      const inputs = command.inputs.flatMap((word) => this.#expand(word));
      const args = words.flatMap((word) => this.#expand(word));
      this.#run(args, { inputs, command, cwd: this.#cwd, isFed: false });
    }
  }

  #folderOf(scope: Scope | undefined): string {
    return scope ? (this.#folders.get(scope) ?? this.#folderOf(scope.parent)) : this.#start;
  }

  /** Whether the word is a keyword or an assignment, which comes before the program's name. */
  #takePrefix([first, ...rest]: Word): boolean {
    if (first?.kind !== "bare") return false;
    const [assignment, name] = ASSIGNMENT.exec(first.text) ?? [];
    if (!assignment || !name) return rest.length === 0 && KEYWORDS.test(first.text);
    this.#variables.set(name, this.#expand([{ kind: "bare", text: first.text.slice(assignment.length) }, ...rest]));
    return true;
  }

  #valuesOf(name: string): Argument[] {
    const inherited = name === "PWD" ? this.#cwd : Object.hasOwn(process.env, name) && process.env[name];
    return this.#variables.get(name) ?? [inherited ? literally(inherited) : UNKNOWN];
  }

  #expand(word: Word): Argument[] {
    const choices = word.map((part, index): Argument[] => {
      if (part.kind === "output") return [UNKNOWN];
      if (part.kind === "variable") return this.#valuesOf(part.text);
      if (part.kind === "quoted") return [literally(part.text)];
      const atHome = index === 0 && /^~(?:\/|$)/.test(part.text);
      const text = part.text.slice(atHome ? 1 : 0);
      const bare = { text, glob: text, isGlob: /[*?[]|\{.*,/.test(text), isUnknown: false };
      return [atHome ? concatenate([literally(homedir()), bare]) : bare];
    });
    // Each value is tried once. Every combination of nested loops could be too many.
    const length = Math.max(...choices.map((values) => values.length));
    return Array.from({ length }, (_, at) =>
      concatenate(choices.map((values) => values[at % values.length] ?? UNKNOWN)),
    );
  }

  #run([name, ...args]: Argument[], setting: Omit<ProgramRun, "program" | "args">): void {
    const program = basename(name?.text ?? "");
    if (WRAPPERS.test(program)) {
      const start = args.findIndex(
        ({ text }, at) => !/^(?:-|\d|\w+=)/.test(text) && !WRAPPER_OPTION_WITH_VALUE.test(args[at - 1]?.text ?? ""),
      );
      this.#run(start < 0 ? [] : args.slice(start), { ...setting, isFed: setting.isFed || program === "xargs" });
      return;
    }
    this.runs.push({ program, args, ...setting });
    const after = (option: RegExp): Argument[] => {
      const at = args.findIndex(({ text }) => option.test(text));
      return at < 0 ? [] : args.slice(at + 1);
    };
    if (program === "cd" || program === "pushd")
      this.#changeFolder(
        setting.command.scope,
        args.find(({ text }) => !text.startsWith("-")),
      );
    else if (program === "for" && args[0]) this.#variables.set(args[0].text, args.slice(2));
    else if (program === "find") this.#run(after(/^-(?:exec|ok)(?:dir)?$/), { ...setting, isFed: true });
    else if (SHELLS.test(program)) {
      const inner = new Shell(this.#cwd);
      inner.follow(after(/^-\w*c$/)[0]?.text ?? "");
      this.runs.push(...inner.runs.map((run) => ({ ...run, isFed: run.isFed || setting.isFed })));
    }
  }

  #changeFolder(scope: Scope, target: Argument = literally(homedir())): void {
    this.#folders.set(scope, pathsOf(target, this.#cwd).at(-1) ?? this.#cwd);
  }
}

export function findProgramRuns(line: string, cwd: string): ProgramRun[] {
  const shell = new Shell(cwd);
  shell.follow(line);
  return shell.runs;
}
