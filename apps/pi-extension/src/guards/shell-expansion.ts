import { globSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";
import { orElse } from "./disk.ts";

/** A word, with what only the running shell can know written as `*`. */
export interface Argument {
  text: string;
  /** The same as a glob, in which quoted characters match only themselves. */
  glob: string;
  isGlob: boolean;
  /** It starts with another command's output, or with a variable that is not known. */
  isUnknown: boolean;
}

/** What a command takes over from the pipeline, the group or the program around it. */
interface Streams {
  /** The files after `<`. */
  inputs: Argument[];
  /** The files after `>` and its kin. */
  outputs: Argument[];
  /** The pipe that it reads. */
  from?: symbol;
  /** The pipe that it writes. Output that is `captured` goes to a file, or becomes part of another command. */
  to?: symbol | "captured";
  /** `xargs` or `find -exec` adds to its arguments. */
  isFed: boolean;
}

/** A program as the command line runs it, without `sudo` and the like. */
export interface ProgramRun extends Streams {
  program: string;
  args: Argument[];
  cwd: string;
}

const WRAPPERS = /^(?:sudo|doas|env|command|builtin|exec|time|timeout|nice|nohup|stdbuf|busybox|xargs)$/;
const WRAPPER_OPTION_WITH_VALUE = /^-[ugnILPdsk]$/;
const SHELLS = /^(?:ba|da|z|k)?sh$/;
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

function asGlob(text: string): Argument {
  return { text, glob: text, isGlob: true, isUnknown: false };
}

/** With the home folder in place of its leading `~`. */
function atHome(word: Argument): Argument {
  return concatenate([literally(homedir()), { ...word, text: word.text.slice(1), glob: word.glob.slice(1) }]);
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
  #cwd: string;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  follow(node: SyntaxNode, streams: Streams): void {
    const followChildren = (inner: Streams): void => forEachChild(node, (child) => this.follow(child, inner));
    switch (node.type) {
      case "Command":
        followChildren(streams);
        this.#runCommand(node, streams);
        break;
      case "Pipeline": {
        const pipes = [streams.from, ...node.operators.map(() => Symbol("pipe"))];
        for (const [at, command] of node.commands.entries())
          this.follow(command, { ...streams, from: pipes[at], to: pipes[at + 1] ?? streams.to });
        break;
      }
      case "Redirected":
        followChildren(this.#redirect(streams, node.redirects));
        break;
      case "For":
        this.#variables.set(node.name.value, node.wordlist?.flatMap((word) => this.#expand(word)) ?? []);
        followChildren(streams);
        break;
      case "Assignment":
        followChildren(streams);
        this.#variables.set(node.name, node.value.type === "Word" ? this.#expand(node.value) : [UNKNOWN]);
        break;
      case "Subshell":
        this.#inSubshell(() => followChildren(streams));
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
        this.#inSubshell(() => followChildren({ inputs: [], outputs: [], to: "captured", isFed: streams.isFed }));
        break;
      default:
        followChildren(streams);
    }
  }

  #inSubshell(work: () => void): void {
    const cwd = this.#cwd;
    work();
    this.#cwd = cwd;
  }

  #redirect(streams: Streams, redirects: readonly Redirection[]): Streams {
    const files = redirects.filter((each) => each.type === "Redirect");
    const inputs = files.flatMap(({ operator, target }) =>
      target && /^<>?$/.test(operator) ? this.#expand(target) : [],
    );
    const outputs = files.flatMap(({ operator, target }) =>
      target && operator.includes(">") ? this.#expand(target) : [],
    );
    const isCaptured = files.some(({ operator, descriptor }) => {
      const isErrors = descriptor?.type === "FileDescriptor" && descriptor.value === 2;
      return !operator.startsWith("<") && !isErrors;
    });
    return {
      ...streams,
      inputs: [...streams.inputs, ...inputs],
      outputs: [...streams.outputs, ...outputs],
      to: isCaptured ? "captured" : streams.to,
    };
  }

  #valuesOf(name: string): Argument[] {
    const inherited = name === "PWD" ? this.#cwd : Object.hasOwn(process.env, name) && process.env[name];
    return this.#variables.get(name) ?? [inherited ? literally(inherited) : UNKNOWN];
  }

  /** For each piece of the part, the values that it can have. */
  #choicesOf(part: WordPart): Argument[][] {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [[literally(part.value)]];
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.flatMap((inner) => this.#choicesOf(inner));
      case "SimpleExpansion":
        return [this.#valuesOf(part.text.slice(1))];
      case "ParameterExpansion":
        return [this.#valuesOf(part.text.slice(2, -1))];
      case "BraceExpansion": {
        if (!part.parts) return [[asGlob(part.text)]];
        const inside = part.parts.flatMap((inner) =>
          inner.type === "Literal" ? [[asGlob(inner.value)]] : this.#choicesOf(inner),
        );
        return [[asGlob("{")], ...inside, [asGlob("}")]];
      }
      case "Glob":
      case "ExtendedGlob":
        return [[asGlob(part.text)]];
      default:
        return [[UNKNOWN]];
    }
  }

  #expand({ text, value, parts }: Word): Argument[] {
    const choices = parts?.flatMap((part) => this.#choicesOf(part)) ?? [[literally(value)]];
    // Each value is tried once. Every combination of nested loops could be too many.
    const length = Math.max(1, ...choices.map((values) => values.length));
    const words = Array.from({ length }, (_, at) =>
      concatenate(choices.map((values) => values[at % values.length] ?? UNKNOWN)),
    );
    return /^~(?:\/|$)/.test(text) ? words.map(atHome) : words;
  }

  #runCommand({ name, args, redirects }: Command, streams: Streams): void {
    const words = [name, ...args].flatMap((word) => (word?.type === "Word" ? this.#expand(word) : []));
    this.#run(words, this.#redirect(streams, redirects));
  }

  #run([name, ...args]: Argument[], streams: Streams): void {
    const program = basename(name?.text ?? "");
    if (WRAPPERS.test(program)) {
      const start = args.findIndex(
        ({ text }, at) => !/^(?:-|\d|\w+=)/.test(text) && !WRAPPER_OPTION_WITH_VALUE.test(args[at - 1]?.text ?? ""),
      );
      this.#run(start < 0 ? [] : args.slice(start), { ...streams, isFed: streams.isFed || program === "xargs" });
      return;
    }
    this.runs.push({ program, args, cwd: this.#cwd, ...streams });
    const after = (option: RegExp): Argument[] => {
      const at = args.findIndex(({ text }) => option.test(text));
      return at < 0 ? [] : args.slice(at + 1);
    };
    if (program === "cd" || program === "pushd") {
      const target = args.find(({ text }) => !text.startsWith("-")) ?? literally(homedir());
      this.#cwd = pathsOf(target, this.#cwd).at(-1) ?? this.#cwd;
    } else if (program === "find") this.#run(after(/^-(?:exec|ok)(?:dir)?$/), { ...streams, isFed: true });
    else if (SHELLS.test(program)) this.#inSubshell(() => this.follow(parse(after(/^-\w*c$/)[0]?.text ?? ""), streams));
  }
}

/** A line that the shell would refuse gives what could be read of it. */
export function findProgramRuns(line: string, cwd: string): ProgramRun[] {
  const shell = new Shell(cwd);
  shell.follow(parse(line), { inputs: [], outputs: [], isFed: false });
  return shell.runs;
}
