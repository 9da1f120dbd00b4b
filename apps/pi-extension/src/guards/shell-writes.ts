import { statSync } from "node:fs";
import { basename, join, matchesGlob } from "node:path";
import { orElse } from "./disk.ts";
import type { FixedFiles } from "./fixed-files.ts";
import { type Argument, findProgramRuns, type ProgramRun, pathsOf } from "./shell-expansion.ts";
import { has, oneOf } from "./shell-reads.ts";

const WRITERS = oneOf(
  "tee sponge truncate touch patch dos2unix unix2dos g?vim? nvim ex ed nano pico emacs micro code gzip bzip2 xz",
);
const EDIT_IN_PLACE = oneOf("g?sed perl ruby g?awk yq");
const REMOVERS = oneOf("rm rmdir unlink shred trash mv rename chmod chown");
const COPIERS = oneOf("cp mv ln link install rsync scp");
const OUTPUT_BY_OPTION = oneOf("sort curl wget iconv");

const IN_PLACE = /^(?:-[a-zA-Z0-9]*i|--in-?place)/;
const OUTPUT_OPTION = /^(?:-[a-zA-Z]*[oO]|--output(?:-document)?)$/;
const GIT_WRITES = /^(?:rm|mv|checkout|restore)$/;
/** These subcommands of ours write or delete settings files. */
const SAVES_SETTINGS = /^(?:import|forget|logins?)$/;

function operandsOf({ args }: ProgramRun): Argument[] {
  return args.filter(({ text }) => !text.startsWith("-"));
}

/** What follows an option: as the next word, or in the same word after `prefix`. */
function valuesOf({ args }: ProgramRun, option: RegExp | undefined, prefix: string): Argument[] {
  return args.flatMap((arg, at) => {
    if (option?.test(args[at - 1]?.text ?? "")) return arg;
    const rest = { text: arg.text.slice(prefix.length), glob: arg.glob.slice(prefix.length) };
    return arg.text.startsWith(prefix) ? { ...arg, ...rest } : [];
  });
}

function editsOperands(run: ProgramRun): boolean {
  return WRITERS.test(run.program) || (EDIT_IN_PLACE.test(run.program) && has(run, IN_PLACE));
}

function writtenBy(run: ProgramRun): Argument[] {
  if (run.program === "dd") return valuesOf(run, undefined, "of=");
  if (OUTPUT_BY_OPTION.test(run.program)) return valuesOf(run, OUTPUT_OPTION, "--output=");
  return editsOperands(run) ? operandsOf(run) : [];
}

/** The paths that a run removes or replaces whole, or makes a link to, through which the same line could write. */
function replacedBy(run: ProgramRun): string[] {
  const { program, cwd } = run;
  const paths = (args: Argument[]): string[] => args.flatMap((arg) => pathsOf(arg, cwd));
  const operands = operandsOf(run);
  if (!COPIERS.test(program))
    return REMOVERS.test(program) || (program === "git" && has(run, GIT_WRITES)) ? paths(operands) : [];

  const folders = program === "rsync" ? [] : valuesOf(run, /^-[a-zA-Z]*t$/, "--target-directory=");
  const targets = folders.length > 0 || operands.length < 2 ? folders : operands.slice(-1);
  const sources = operands.filter((operand) => !targets.includes(operand));
  const isWhole =
    has(run, /^(?:-[a-zA-Z]*T|--no-target-directory)/) ||
    (program === "ln" && has(run, /^-[a-zA-Z]*n/)) ||
    sources.some(({ text }) => text.endsWith("/.") || (program === "rsync" && text.endsWith("/")));
  const names = sources.flatMap((source) => [source.text, ...pathsOf(source, cwd)]).map((path) => basename(path));
  const made = (targets.length > 0 ? paths(targets) : [cwd]).flatMap((target) =>
    !isWhole && orElse(false, () => statSync(target).isDirectory()) ? names.map((name) => join(target, name)) : target,
  );
  const takesSources =
    /^(?:mv|ln|link)$/.test(program) || (program === "cp" && has(run, /^(?:-[a-zA-Z]*[ls]|--link|--symbolic)/));
  return [...made, ...(takesSources ? paths(sources) : [])];
}

/** What a run such as `find` or `ls` would name to a program that changes it. */
function firstNamedBy(run: ProgramRun, files: FixedFiles): string | undefined {
  const paths = operandsOf(run).flatMap((arg) => pathsOf(arg, run.cwd));
  if (run.program !== "find") return paths.find((path) => files.isWrittenAt(path));
  const names = has(run, /^(?:!|-not|-o|-or)$/) ? [] : valuesOf(run, /^-i?name$/, "-name=");
  return (/^-[a-z]/.test(run.args[0]?.text ?? "-a") ? [run.cwd] : paths)
    .flatMap((root) => files.under(root))
    .find(
      (path) =>
        names.length === 0 || names.some(({ text }) => matchesGlob(basename(path).toLowerCase(), text.toLowerCase())),
    );
}

function savesSettings(run: ProgramRun): boolean {
  const words = [run.program, ...run.args.map(({ text }) => text)];
  const at = words.findIndex((word) => /(?:^|[/\\])clavister(?:\s|$)/.test(word));
  return at >= 0 && words.slice(at).some((word) => SAVES_SETTINGS.test(word.replace(/^\/clavister\s+(\S+).*/, "$1")));
}

/** The first fixed file that a `bash` command would change. It knows the usual ways to change a file, not every way. */
export function findShellWrite(line: string, cwd: string, files: FixedFiles): string | undefined {
  const runs = findProgramRuns(line, cwd);
  const changesNamedFiles = runs.some(
    (run) =>
      (run.program === "find" && has(run, /^-delete$/)) ||
      ((REMOVERS.test(run.program) || editsOperands(run)) &&
        (run.isFed || run.args.some(({ isUnknown }) => isUnknown))),
  );
  for (const run of runs) {
    if (savesSettings(run)) return "the firewalls' settings";
    const written = [...run.outputs, ...writtenBy(run)].flatMap((arg) => pathsOf(arg, run.cwd));
    const found =
      written.find((path) => files.isWrittenAt(path)) ??
      replacedBy(run).find((path) => files.dependsOn(path)) ??
      (changesNamedFiles ? firstNamedBy(run, files) : undefined);
    if (found) return JSON.stringify(found);
  }
  return undefined;
}
