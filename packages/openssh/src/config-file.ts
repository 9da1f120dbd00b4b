import { globSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join, resolve } from "node:path";
import { formatAddress } from "./destination.ts";
import { SshError } from "./error.ts";

export interface Alias {
  name: string;
  /** `user@hostname:port` */
  address: string;
  proxyJump?: string;
}

/** The patterns of a Host line, or a Match line, which only ssh can judge. */
type Condition = string[] | "match";

export interface Directive {
  /** In lower case. */
  keyword: string;
  values: string[];
  /** Of its own block and of the blocks that include its file. */
  conditions: Condition[];
}

/** ssh finds its config in the account's home, whatever HOME says. */
export function defaultConfigFile(): string {
  return join(userInfo().homedir, ".ssh", "config");
}

function splitWords(text: string): string[] {
  const words: string[] = text.match(/#.*|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+/g) ?? [];
  return words
    .filter((word) => !word.startsWith("#"))
    .map((word) => word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, "$1$2").replace(/\\([\\"' ])/g, "$1"));
}

/** Unlike the main file, an Include is relative to HOME. */
function includedFiles(pattern: string): string[] {
  return globSync(resolve(homedir(), ".ssh", pattern.replace(/^~\//, "../"))).sort();
}

function readLines(path: string): string[] {
  try {
    return readFileSync(path, "utf8").split("\n");
  } catch (error) {
    throw new SshError("local-setup", `Could not read the SSH config: ${(error as Error).message}`);
  }
}

/** Every directive of a config file and its Includes, in the order in which ssh reads them. */
export function readConfig(file: string, outer: Condition[] = [], includers: string[] = []): Directive[] {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
  const path = realpathSync(file);
  if (includers.includes(path)) return [];
  let conditions = outer;
  return readLines(path).flatMap((line): Directive[] => {
    const [, name = "", rest = ""] = /^(\w+)(?:\s*=\s*|\s+)(.*)$/.exec(line.trim()) ?? [];
    const keyword = name.toLowerCase();
    const values = splitWords(rest);
    if (keyword === "host") conditions = [...outer, values];
    if (keyword === "match") conditions = /^all$/i.test(values.join(" ")) ? outer : [...outer, "match"];
    if (keyword !== "include") return keyword ? [{ keyword, values, conditions }] : [];
    return values.flatMap(includedFiles).flatMap((included) => readConfig(included, conditions, [...includers, path]));
  });
}

function matchesPattern(pattern: string, name: string): boolean {
  if (!/[*?]/.test(pattern)) return pattern === name;
  const source = pattern.replace(/\W/g, (sign) => ({ "*": ".*", "?": "." })[sign] ?? `\\${sign}`);
  return new RegExp(`^${source}$`).test(name);
}

function selects(patterns: string[], name: string): boolean {
  const hits = patterns.filter((pattern) => matchesPattern(pattern.replace(/^!/, ""), name));
  return hits.length > 0 && !hits.some((pattern) => pattern.startsWith("!"));
}

/** Whether a directive's Host lines select `name`. Its Match lines might or might not. */
export function mayApply({ conditions }: Directive, name: string): boolean {
  return conditions.every((condition) => condition === "match" || selects(condition, name));
}

/** The concrete names on Host lines. Match blocks are left out, because judging them may run commands. */
export function listAliases(config: Directive[]): Alias[] {
  const names = config.flatMap(({ keyword, values }) => (keyword === "host" ? values : []));
  const certain = config.filter(({ conditions }) => !conditions.includes("match"));
  const byKeyword = Map.groupBy(certain, ({ keyword }) => keyword);
  const localUser = userInfo().username;
  return [...new Set(names.filter((name) => !/^!|[*?]/.test(name)))].map((name) => {
    const first = (keyword: string): string | undefined =>
      byKeyword.get(keyword)?.find((directive) => mayApply(directive, name))?.values[0];
    const hostname = (first("hostname") ?? "%h").replaceAll("%h", () => name).toLowerCase();
    const proxyJump = first("proxyjump");
    return {
      name,
      address: formatAddress(first("user") ?? localUser, hostname, first("port") ?? "22"),
      proxyJump: proxyJump === "none" ? undefined : proxyJump,
    };
  });
}
