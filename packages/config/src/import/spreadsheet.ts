import { CsvError, parse } from "csv-parse/sync";
import { ConfigError } from "../errors.ts";

/** For each column: its headings, in lower case and letters only, and the words of a heading that may mean it. */
const COLUMNS = {
  name: { headings: ["name"] },
  host: { headings: ["host"] },
  port: { headings: ["port", "sshport"], resembles: /\bports?\b/i },
  username: { headings: ["username", "user"] },
  fingerprint: { headings: ["fingerprint", "hostkeysha"], resembles: /finger|host.?key/i },
  passwordEnv: { headings: ["passwordenv"] },
  privateKeyPath: { headings: ["privatekeypath", "privatekey", "keyfile", "identityfile"] },
  passphraseEnv: { headings: ["passphraseenv"] },
  tags: { headings: ["tags", "tag"], resembles: /\btags?\b/i },
  haPeer: { headings: ["hapeer"], resembles: /peer/i },
  jump: { headings: ["jump"], resembles: /jump|bastion/i },
};

export type Column = keyof typeof COLUMNS;

export interface Row {
  line: number;
  /** Trimmed, and without the empty ones. */
  cells: Partial<Record<Column, string>>;
  /** It has a cell with no heading, so the others may have slipped. */
  overflows: boolean;
}

export interface Spreadsheet {
  rows: Row[];
  columns: Column[];
  /** The headings that name no setting. */
  ignored: string[];
}

const NAMES = Object.keys(COLUMNS) as Column[];
const REQUIRED: Column[] = ["name", "host", "username"];
const DELIMITERS = [",", ";", "\t", "|"];
const MAX_TITLE_LINES = 20;
const MAX_ROWS = 1000;
const MAX_MIB = 1;
const HEADER_FIX = "Start with the line name,host,port,username,fingerprint,passwordEnv,tags";

function columnOf(heading: string): Column | undefined {
  const letters = heading.toLowerCase().replace(/\P{L}/gu, "");
  return NAMES.find((name) => COLUMNS[name].headings.includes(letters));
}

/** The header tells the delimiter. What is above it, such as a title or Excel's `sep=;`, is skipped. */
function findHeader(lines: string[]): { skipped: number; delimiter: string } | undefined {
  for (const [skipped, line] of lines.slice(0, MAX_TITLE_LINES).entries()) {
    const delimiter = DELIMITERS.find((each) => new Set(line.split(each).flatMap((h) => columnOf(h) ?? [])).size > 1);
    if (delimiter) return { skipped, delimiter };
  }
  return undefined;
}

function findHeaderProblem(headings: string[], columns: (Column | undefined)[]): string | undefined {
  const repeated = columns.find((column, at) => column && columns.indexOf(column) < at);
  if (repeated) return `the column ${repeated} appears twice. Keep one`;
  const others = headings.filter((_, at) => !columns[at]);
  if (others.some((heading) => /^(?:password|passwd|pwd)$/i.test(heading))) {
    return "passwords are never imported. Replace that column with passwordEnv, which names an environment variable";
  }
  if (others.some((heading) => /^passphrase$/i.test(heading))) {
    return "passphrases are never imported. Replace that column with passphraseEnv, which names an environment variable";
  }
  for (const name of NAMES.filter((each) => !columns.includes(each))) {
    if (REQUIRED.includes(name)) return `the column ${name} is missing. ${HEADER_FIX}`;
    const column = COLUMNS[name];
    const similar = "resembles" in column && others.find((heading) => column.resembles.test(heading));
    if (similar) return `column ${headings.indexOf(similar) + 1} may mean ${name}. Call it that, or remove it`;
  }
  if (!columns.includes("passwordEnv") && !columns.includes("privateKeyPath")) {
    return "the column passwordEnv is missing. Add it, or privateKeyPath for key logins";
  }
  return undefined;
}

export function readSpreadsheet(file: string, text: string): Spreadsheet {
  const refuse = (problem: string, line?: number): ConfigError =>
    new ConfigError("bad-input", `${file}${line ? `, line ${line}` : ""}: ${problem}.`);
  if (Buffer.byteLength(text) > MAX_MIB * 2 ** 20) throw refuse(`it is larger than ${MAX_MIB} MiB. Split it`);
  const lines = text.split(/\r\n?|\n/);
  const header = findHeader(lines);
  if (!header) throw refuse(`it has no header row. ${HEADER_FIX}`);

  const records: { line: number; values: string[] }[] = [];
  let line = header.skipped + 1;
  try {
    parse(lines.slice(header.skipped).join("\n"), {
      delimiter: header.delimiter,
      trim: true,
      relax_column_count: true,
      on_record(values: string[], info): undefined {
        if (values.some((value) => value.trim())) records.push({ line, values: values.map((value) => value.trim()) });
        if (records.length > MAX_ROWS + 1) throw refuse(`it has more than ${MAX_ROWS} firewalls. Split it`);
        line = header.skipped + info.lines + 1;
      },
    });
  } catch (error) {
    // The parser's own message quotes the cell, which may be a password.
    if (!(error instanceof CsvError)) throw error;
    throw refuse("a double quote is out of place. Put quotes around the whole cell, and double those inside it", line);
  }

  const headings = records.shift()?.values ?? [];
  const columns = headings.map(columnOf);
  const problem = findHeaderProblem(headings, columns);
  if (problem) throw refuse(problem, header.skipped + 1);
  if (records.length === 0) throw refuse("it has no firewall. Put one on each line below the header");
  // A first column with no heading numbers the rows.
  const lastHeading = headings.findLastIndex(Boolean);
  return {
    columns: columns.flatMap((column) => column ?? []),
    ignored: headings.filter((heading, at) => heading && !columns[at]),
    rows: records.map(({ line, values }) => ({
      line,
      cells: Object.fromEntries(values.flatMap((value, at) => (value && columns[at] ? [[columns[at], value]] : []))),
      overflows: values.findLastIndex(Boolean) > lastHeading,
    })),
  };
}
