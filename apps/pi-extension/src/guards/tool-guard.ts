import type {
  BashToolDetails,
  ToolCallEvent,
  ToolCallEventResult,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import { FixedFiles } from "./fixed-files.ts";
import { type GuardedFile, GuardedFiles } from "./guarded-files.ts";
import { createMask, mapStrings } from "./mask.ts";
import { createSearchFilter } from "./search-output.ts";
import { refuseSecretCommand } from "./secret-command.ts";
import { resolveFrom, SecretSourceReader, type SecretSources } from "./secret-sources.ts";
import { findShellReads, type ShellReads } from "./shell-reads.ts";
import { findShellWrite } from "./shell-writes.ts";

type Output = Pick<ToolResultEvent, "content" | "details" | "structuredContent">;

interface Search {
  filter(text: string): string;
  reachesGuardedFile(): boolean;
}

const INSTEAD = "Call clavister_command with /diff, /trace or /audit, which mask secrets.";
const EXPLANATIONS: Record<GuardedFile["kind"], string> = {
  backup: `is part of a firewall backup, which holds keys and passwords in clear. ${INSTEAD}`,
  password: `holds a firewall's password. clavister_command logs in by itself, and has /diff, /trace and /audit.`,
  key: `is a firewall's private login key. clavister_command logs in by itself, and has /diff, /trace and /audit.`,
  "kept key": "holds a key that only the user may see. Write {{random:NAME}} to use it.",
  "search output": "is the unfiltered output of a search through firewall secrets. Search more narrowly.",
};
const ONLY_THE_USER =
  "Only the user may change the standing rules, the firewalls' settings, or the folders that hold them. You may read them. Work within the rules, or tell the user what stops you.";
const OVERFLOW_NOTICE = /^\[Showing (?<part>last|lines) .*? Full output: (?<path>.+)\]$/m;

function explain({ path, kind }: GuardedFile): string {
  return `${JSON.stringify(path)} ${EXPLANATIONS[kind]}`;
}

/** Pi saves a long `bash` output whole, where no hook sees it. An update says so in its details, a failure in its text. */
function findOverflow({ content, details }: Output): { path: string; startsInLine: boolean } | undefined {
  const { fullOutputPath, truncation } = (details ?? {}) as BashToolDetails;
  if (fullOutputPath) return { path: fullOutputPath, startsInLine: truncation?.lastLinePartial ?? false };
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
  const { part, path } = OVERFLOW_NOTICE.exec(text)?.groups ?? {};
  return path ? { path, startsInLine: part === "last" } : undefined;
}

/** Blocks calls that would print a guarded file or change a fixed one, filters searches that pass one, and masks secrets in all output. */
export class ToolGuard {
  readonly #reader: SecretSourceReader;
  readonly #searches = new Map<string, Search>();
  readonly #searchOutputs = new Set<string>();
  #sources: SecretSources;

  constructor(defaultPath: string) {
    this.#reader = new SecretSourceReader(defaultPath);
    this.#sources = this.#reader.read();
  }

  checkCall(event: ToolCallEvent, cwd: string): ToolCallEventResult | undefined {
    this.#sources = this.#reader.read();
    const changed = findFixedWrite(event, cwd, this.#sources);
    if (changed) return { block: true, reason: `Blocked: this would change ${changed}. ${ONLY_THE_USER}` };
    if (!["read", "edit", "grep", "bash"].includes(event.toolName)) return undefined;
    const reason = event.toolName === "bash" && refuseSecretCommand(String(event.input.command), cwd, this.#sources);
    if (reason) return { block: true, reason };
    const files = new GuardedFiles(this.#sources, [...this.#searchOutputs]);
    const { printed, searches } = findReads(event, cwd, files);
    if (printed) return { block: true, reason: `Blocked: this would show a guarded file. ${explain(printed)}` };
    if (searches.length === 0) return undefined;
    const folders = [...new Set(searches.map((search) => search.cwd))];
    this.#searches.set(event.toolCallId, {
      filter: createSearchFilter(files, folders, (file) => `[Matches in guarded files are left out. ${explain(file)}]`),
      reachesGuardedFile: (): boolean =>
        searches.some(({ roots }) => roots.some((root) => files.under(root).length > 0)),
    });
    return undefined;
  }

  /** A result or an update without its secrets, or undefined if it has none. */
  clean(toolCallId: string, { content, details, structuredContent }: Output): Output | undefined {
    const search = this.#searches.get(toolCallId);
    // The call itself may have made a key, or removed a password.
    const { passwords } = this.#reader.read();
    const mask = createMask({ ...this.#sources, passwords: [...this.#sources.passwords, ...passwords] });
    const output = { content, details, structuredContent };
    const overflow = search && findOverflow(output);
    if (overflow && search.reachesGuardedFile()) {
      const { path, startsInLine } = overflow;
      this.#searchOutputs.add(path);
      // The end of one long line has lost the name that would show whose it is.
      const text = `[Left out. ${explain({ path, kind: "search output" })}]`;
      if (startsInLine) return { content: [{ type: "text", text }], details: {} };
    }
    const cleaned = mapStrings(output, (text) => mask(search?.filter(text) ?? text));
    return cleaned === output ? undefined : cleaned;
  }

  endTurn(): void {
    this.#searches.clear();
  }
}

/** Pi also tries a path with plain spaces, and some versions drop a leading @. */
function meaningsOf(path: unknown, cwd: string): string[] {
  const written = typeof path === "string" ? path : "";
  return [written, written.replace(/^@/, "").replace(/\p{Zs}/gu, " ")].map((each) => resolveFrom(cwd, each));
}

/** What a call would change of the standing rules or the settings, as a message names it. */
function findFixedWrite({ toolName, input }: ToolCallEvent, cwd: string, sources: SecretSources): string | undefined {
  if (sources.rulesFiles.length === 0 || !["write", "edit", "bash"].includes(toolName)) return undefined;
  const { command, path } = input as Record<string, unknown>;
  const files = new FixedFiles(sources);
  if (toolName === "bash") return findShellWrite(String(command), cwd, files);
  const found = meaningsOf(path, cwd).find((each) => files.isWrittenAt(each));
  return found && JSON.stringify(found);
}

function findReads({ toolName, input }: ToolCallEvent, cwd: string, files: GuardedFiles): ShellReads {
  const { command, path } = input as Record<string, unknown>;
  if (toolName === "bash") return findShellReads(String(command), cwd, files);
  const paths = meaningsOf(path, cwd);
  return {
    printed: paths.map((each) => files.at(each)).find(Boolean),
    searches: toolName === "grep" ? paths.map((root) => ({ cwd: root, roots: [root] })) : [],
  };
}
