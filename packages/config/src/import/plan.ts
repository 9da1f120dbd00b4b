import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ConfigError } from "../errors.ts";
import { firewallPath, scanFirewalls } from "../inventory/firewalls.ts";
import { type Environment, resolvePath } from "../inventory/paths.ts";
import { loadSettings, type Settings } from "../settings/settings.ts";
import { hasTag } from "../settings/tags.ts";
import { badRow, type ImportedFirewall, readRow } from "./row.ts";
import { readSpreadsheet } from "./spreadsheet.ts";

export interface ImportPlan {
  added: ImportedFirewall[];
  /** The names whose settings already say what their rows say. */
  unchanged: string[];
  ignoredColumns: string[];
}

const MAX_PROBLEMS = 10;

/** One line for each of the first rows that stop an import. */
export function explainRows(file: string, problems: { line: number; problem: string }[]): string {
  const lines = problems.slice(0, MAX_PROBLEMS).map(({ line, problem }) => `${file}, line ${line}: ${problem}`);
  if (problems.length > MAX_PROBLEMS) lines.push(`${problems.length - MAX_PROBLEMS} more rows have problems.`);
  return ["Nothing was imported.", ...lines].join("\n");
}

/** The columns whose cells the saved settings do not bear out. A file may have gained pins, tags or a peer since. */
function differences({ settings: row }: ImportedFirewall, saved: Settings): string[] {
  const agrees = {
    host: row.host.toLowerCase() === saved.host.toLowerCase(),
    port: row.port === saved.port,
    username: row.username === saved.username,
    fingerprint: row.hostKeySha256.every((key) => saved.hostKeySha256.includes(key)),
    passwordEnv: isDeepStrictEqual(row.auth, saved.auth),
    tags: (row.tags ?? []).every((tag) => hasTag(saved, tag)),
    haPeer: !row.haPeer || row.haPeer === saved.haPeer,
    jump: !row.jump || isDeepStrictEqual(row.jump, saved.jump),
  };
  return Object.entries(agrees).flatMap(([column, same]) => (same ? [] : column));
}

/** Checks every row of a CSV text against the settings that exist. It writes nothing. `file` is the text's path. */
export async function planImport(
  file: string,
  text: string,
  defaultPath: string,
  env: Environment,
): Promise<ImportPlan> {
  const { rows, ignored } = readSpreadsheet(file, text);
  const { names } = await scanFirewalls(defaultPath);
  const peers = new Set([...names, ...rows.map(({ cells }) => cells.name?.normalize())]);
  // Two names that differ in case alone are one file on Windows and macOS.
  const savedNames = new Map(names.map((name) => [name.toLowerCase(), name]));
  const lineOfName = new Map<string, number>();
  const plan: ImportPlan = { added: [], unchanged: [], ignoredColumns: ignored };

  async function place(firewall: ImportedFirewall): Promise<void> {
    const { name, line, settings } = firewall;
    const earlier = lineOfName.get(name.toLowerCase());
    if (earlier) throw badRow(`Line ${earlier} has the same name. Rename or remove one of them.`);
    lineOfName.set(name.toLowerCase(), line);
    if (settings.haPeer && !peers.has(settings.haPeer)) {
      throw badRow("The haPeer is neither a row's name nor a saved firewall's. Check its spelling and case.");
    }
    const savedName = savedNames.get(name.toLowerCase());
    if (!savedName) return void plan.added.push(firewall);
    const saved = await loadSettings(firewallPath(defaultPath, savedName));
    const columns = [...(savedName === name ? [] : ["name"]), ...differences(firewall, saved)];
    if (columns.length === 0) return void plan.unchanged.push(name);
    throw badRow(
      `${saved.path} differs in ${columns.join(", ")}, and is never overwritten. Edit or delete it, or remove the row.`,
    );
  }

  const context = { defaultPath, folder: dirname(resolvePath(".", file)), env };
  const problems: { line: number; problem: string }[] = [];
  for (const row of rows) {
    try {
      await place(await readRow(row, context));
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      problems.push({ line: row.line, problem: error.message });
    }
  }
  if (problems.length > 0) throw new ConfigError("bad-input", explainRows(file, problems));
  return plan;
}
