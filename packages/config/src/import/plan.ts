import { basename, dirname } from "node:path";
import { ConfigError } from "../errors.ts";
import { DEFAULT_FIREWALL, firewallPath, scanFirewalls } from "../inventory/firewalls.ts";
import { type Environment, resolvePath } from "../inventory/paths.ts";
import { loadSettings } from "../settings/settings.ts";
import { type ChangedFirewall, compareWithSaved, differencesOf, routeOf } from "./changes.ts";
import { badRow, type ImportedFirewall, readRow } from "./row.ts";
import { readSpreadsheet } from "./spreadsheet.ts";

export interface ImportPlan {
  added: ImportedFirewall[];
  changed: ChangedFirewall[];
  /** The names whose settings already say what their rows say. */
  unchanged: string[];
  /** The saved firewalls whose rows have no fingerprint, so that the keys that a person verified stay. */
  keptPins: string[];
  /** The saved firewalls that have no row, and stay as they are. The default one counts only if a row has its address. */
  withoutRow: string[];
  ignoredColumns: string[];
}

const MAX_PROBLEMS = 10;

/** One line for each of the first rows that stop an import. */
export function explainRows(file: string, problems: { line: number; problem: string }[]): string {
  const lines = problems.slice(0, MAX_PROBLEMS).map(({ line, problem }) => `${file}, line ${line}: ${problem}`);
  if (problems.length > MAX_PROBLEMS) lines.push(`${problems.length - MAX_PROBLEMS} more rows have problems.`);
  return ["Nothing was imported.", ...lines].join("\n");
}

/** Their names by route. A file that cannot be read leads to no device. */
async function routesOf(names: string[], defaultPath: string): Promise<Map<string, string>> {
  const routes = new Map<string, string>();
  for (const name of names) {
    const settings = await loadSettings(firewallPath(defaultPath, name)).catch(() => undefined);
    if (settings) routes.set(routeOf(settings), name);
  }
  return routes;
}

/** Checks every row of a CSV text against the settings that exist. It writes nothing. `file` is the text's path. */
export async function planImport(
  file: string,
  text: string,
  defaultPath: string,
  env: Environment,
): Promise<ImportPlan> {
  const { rows, columns, ignored } = readSpreadsheet(file, text);
  const { names } = await scanFirewalls(defaultPath);
  const rowNames = rows.map(({ cells }) => cells.name?.normalize());
  const peers = new Set([...names, ...rowNames]);
  const withoutRow = names.filter((name) => name !== DEFAULT_FIREWALL && !rowNames.includes(name));
  const savedRoutes = await routesOf(withoutRow, defaultPath);
  // Two names that differ in case alone are one file on Windows and macOS.
  const savedNames = new Map(names.map((name) => [name.toLowerCase(), name]));
  const lineOfName = new Map<string, number>();
  const lineOfRoute = new Map<string, number>();
  const plan: ImportPlan = { added: [], changed: [], unchanged: [], keptPins: [], withoutRow, ignoredColumns: ignored };

  async function place(firewall: ImportedFirewall): Promise<void> {
    const { name, line, settings } = firewall;
    const earlier = lineOfName.get(name.toLowerCase());
    if (earlier) throw badRow(`Line ${earlier} has the same name. Rename or remove one of them.`);
    lineOfName.set(name.toLowerCase(), line);
    if (settings.haPeer && !peers.has(settings.haPeer)) {
      throw badRow("The haPeer is neither a row's name nor a saved firewall's. Check its spelling and case.");
    }
    const savedName = savedNames.get(name.toLowerCase());
    if (savedName && savedName !== name) {
      throw badRow(`${firewallPath(defaultPath, savedName)} has this name in another case. Spell the name as it does.`);
    }
    const compared = savedName ? await compareWithSaved(firewall, columns) : undefined;
    const route = routeOf((compared ?? firewall).settings);
    const twin = lineOfRoute.get(route);
    if (twin) throw badRow(`Line ${twin} has the same host and port. Keep one row for each device.`);
    lineOfRoute.set(route, line);
    const oldName = savedRoutes.get(route);
    if (oldName && !(compared && routeOf(compared.saved) === route)) {
      const fix = compared ? "Delete that file" : `If it was renamed, rename that file to ${basename(firewall.path)}`;
      throw badRow(`${firewallPath(defaultPath, oldName)} has the same host and port. ${fix}, and import again.`);
    }
    if (!compared) return void plan.added.push(firewall);
    if (settings.hostKeySha256.length === 0 && compared.settings.hostKeySha256.length > 0) plan.keptPins.push(name);
    if (differencesOf(compared).length > 0) plan.changed.push(compared);
    else plan.unchanged.push(name);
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
  const [defaultRoute = ""] = (await routesOf([DEFAULT_FIREWALL], defaultPath)).keys();
  if (lineOfRoute.has(defaultRoute)) withoutRow.unshift(DEFAULT_FIREWALL);
  return plan;
}
