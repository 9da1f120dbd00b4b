// What `config.bak` and `show` tell about how the firmware keeps its configuration.

import { listedRows } from "@pi-clavister/cos-cli-framing/syntax";
import { Finder, identityOf, isRuleEntry, lastStep, propertiesWhere, Secret } from "@pi-clavister/cos-model";
import { SHOW_TIMEOUT, windowMsIn } from "../../commit/activate.ts";
import { propertyIn } from "../../commit/evidence.ts";
import { judgeListing } from "../../reading/pending/list.ts";
import { type PendingRow, parseRow, requestFor } from "../../reading/pending/rows.ts";
import type { Examination, Question } from "./examination.ts";
import { type Example, findExample, objectsIn } from "./objects.ts";

const NO_FILE = "unknown without the XML of config.bak";
const STAMPS = ["LocalCfgVersion", "ConfigUser", "ConfigSession", "ConfigIP", "ConfigDate"];

/** The pending objects that are listed once. One that was deleted and added again proves nothing. */
async function pendingRows(examination: Examination): Promise<PendingRow[]> {
  const output = (await examination.ask("show -changes"))?.output ?? "";
  const rows = judgeListing(output) === "objects" ? listedRows(output).flatMap((text) => parseRow(text) ?? []) : [];
  return [...Map.groupBy(rows, ({ path }) => identityOf(path)).values()].flatMap((same) =>
    same.length > 1 ? [] : same,
  );
}

async function shownValue(examination: Examination, { request, property }: Example): Promise<string | undefined> {
  const value = propertyIn((await examination.ask(request.command, request.context))?.output, property);
  return value === "<empty>" ? "" : value;
}

function describeSecret(examination: Examination, type: string, property: string, { isWithheld }: Secret): string {
  return `${isWithheld ? "masked or hashed" : "not masked"} in ${examination.shape(type)}.${examination.shape(property)}`;
}

export const BEHAVIOUR: Question[] = [
  [
    "Pending edits in config.bak",
    async (examination): Promise<string> => {
      const { configuration } = await examination.saved();
      if (!configuration) return NO_FILE;
      const row = (await pendingRows(examination)).find(
        ({ flag, path }) => "+-".includes(flag) && path.every(({ name, index }) => name && !index),
      );
      if (!row) return "unknown until a named object is added or deleted, and still pending";
      const isInFile = new Finder(configuration).objectAt(row.path) !== undefined;
      return isInFile === (row.flag === "+") ? "held" : "left out";
    },
  ],
  [
    "Number of a deleted rule",
    async (examination): Promise<string> => {
      const row = (await pendingRows(examination)).find(({ flag, path }) => {
        const { type, name, index } = lastStep(path);
        return flag === "-" && isRuleEntry(type) && name && index && path.length === 1;
      });
      if (!row) return "unknown until a named rule is deleted, and still pending";
      const { command, context } = requestFor("show", row, "number");
      const shown = propertyIn((await examination.ask(command, context))?.output, "Name");
      if (shown === undefined) return "unknown, as no named rule is shown under its number";
      return shown === lastStep(row.path).name ? "kept until the commit" : "given up at once";
    },
  ],
  [
    "Second channel",
    async (examination): Promise<string> => {
      const { isBesideShell } = await examination.saved();
      if (isBesideShell === undefined) return "unknown";
      return isBesideShell ? "SCP works beside the shell" : "SCP needed a connection of its own";
    },
  ],
  [
    "Rules of main",
    async (examination): Promise<string> => {
      const { configuration } = await examination.saved();
      if (!configuration) return NO_FILE;
      if (!configuration.root.children.some(({ type }) => isRuleEntry(type))) return "unknown, as there are none";
      return configuration.rulesAt === "root" ? "saved at the root" : "saved in IPRuleSet main";
    },
  ],
  [
    "Secrets in config.bak",
    async (examination): Promise<string> => {
      const { configuration } = await examination.saved();
      if (!configuration) return NO_FILE;
      const kinds = objectsIn(configuration).flatMap(({ type, properties }) =>
        Object.entries(properties).flatMap(([name, value]) =>
          value instanceof Secret ? describeSecret(examination, type, name, value) : [],
        ),
      );
      return [...new Set(kinds)].join(", ") || "none found";
    },
  ],
  [
    "Secrets in show",
    async (examination): Promise<string> => {
      const example = findExample((await examination.saved()).configuration, (value) => value instanceof Secret);
      const value = example && (await shownValue(examination, example));
      if (!example || value === undefined) return "unknown, as no object with a secret could be shown";
      return value ? describeSecret(examination, example.object.type, example.property, new Secret(value)) : "left out";
    },
  ],
  [
    "Encoding",
    async (examination): Promise<string> => {
      const isAccented = (value: unknown): boolean => typeof value === "string" && /^[ -~]*[À-ÿ][ -~À-ÿ]*$/.test(value);
      const example = findExample((await examination.saved()).configuration, isAccented);
      const shown = example && (await shownValue(examination, example));
      if (!example || !shown) return "unknown until an object has a comment with a letter such as ö";
      const saved = String(example.object.properties[example.property]);
      const accents = (text: string): string => text.replace(/[\s!-~]/g, "");
      const { encoding } = examination.transaction.settings;
      return accents(shown) === accents(saved) ? encoding : `not ${encoding}, so change the setting "encoding"`;
    },
  ],
  [
    "Validation timeout",
    async (examination): Promise<string> =>
      windowMsIn((await examination.ask(SHOW_TIMEOUT))?.output) ? "shown" : "not shown",
  ],
  [
    "Save stamps",
    async (examination): Promise<string> => {
      const { configuration } = await examination.saved();
      const output = (await examination.ask("show Device"))?.output;
      const summary = (has: (stamp: string) => unknown): string => {
        const missing = STAMPS.filter((stamp) => !has(stamp));
        return missing.length > 0 ? `lacks ${missing.join(", ")}` : "has all";
      };
      const inFile = configuration ? summary((stamp) => stamp in configuration.stamps) : "was not read";
      return `show Device ${summary((stamp) => propertyIn(output, stamp))}; config.bak ${inFile}`;
    },
  ],
  [
    "Dates in config.bak",
    async (examination): Promise<string> => {
      const { configuration } = await examination.saved();
      if (!configuration) return NO_FILE;
      const dates = objectsIn(configuration).flatMap(({ type, properties }) =>
        propertiesWhere(type, ({ value }) => value === "date").flatMap((name) => properties[name] ?? []),
      );
      const shapes = new Set(dates.map((date) => examination.shape(String(date))));
      return [...shapes].slice(0, 4).join(", ") || "unknown until a schedule has a date";
    },
  ],
];
