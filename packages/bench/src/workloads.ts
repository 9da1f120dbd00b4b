export interface Workload {
  name: string;
  command: string;
  context?: string;
  /** What a bare client types to do the same work with the same safety. */
  lines: string[];
  /** Lines that the output must hold, in order. */
  expected: string[];
  samples: number;
}

export const PLANTED_SECRET = "Planted-Secret-42";

/** A connection table of about this many bytes. Every hundredth row holds a secret. */
export function tableRows(bytes: number): string[] {
  return Array.from({ length: Math.ceil(bytes / 84) }, (_, row) => {
    const source = `lan:192.168.${row % 251}.${row % 241}:${1024 + ((row * 7919) % 60_000)}`;
    const rest = row % 100 === 99 ? `PSKAscii=${PLANTED_SECRET}` : `wan:198.51.100.${row % 239}:443`;
    return `${row % 3 ? "TCP_OPEN" : "FIN_RECV"}  TCP    ${source.padEnd(29)} ${rest.padEnd(28)} ${100_000 + (row % 9973)}`;
  });
}

export const BIG_ROWS: string[] = tableRows(204_800);
/** The simulator shows 20 lines on a page. */
export const PAGED_ROWS: string[] = BIG_ROWS.slice(0, 400);

const withoutSecrets = (rows: string[]): string[] => rows.filter((row) => !row.includes(PLANTED_SECRET));
const WRITE = "set IP4Address web_server Comments=bench";

export const READ: Workload = {
  name: "Read",
  command: "stats",
  lines: ["stats"],
  expected: ["Uptime", "Fragbufs allocated : 32"],
  samples: 40,
};

export const WORKLOADS: Workload[] = [
  READ,
  { name: "Write", command: WRITE, lines: ["cc /", WRITE], expected: ["Modified IP4Address"], samples: 15 },
  {
    name: "Read in a context",
    command: "show IPPolicy",
    context: "IPRuleSet main",
    lines: ["cc IPRuleSet main", "show IPPolicy"],
    expected: ["lan_https", "web_in"],
    samples: 15,
  },
  { name: "20 pages", command: "show Paged", lines: ["show Paged"], expected: withoutSecrets(PAGED_ROWS), samples: 5 },
  { name: "200 KB", command: "show Big", lines: ["show Big"], expected: withoutSecrets(BIG_ROWS), samples: 25 },
];

export function checkOutput(who: string, { name, expected }: Workload, output: string): void {
  let position = 0;
  for (const line of expected) {
    position = output.indexOf(line, position);
    if (position < 0) throw new Error(`${who} lost "${line}" in ${name}:\n${output.slice(-500)}`);
  }
}
