/** How to find the end of a command that may print after its prompt has returned. */
export interface LateOutput {
  /** The usual first line. A command that prints it will also print a closing line or an error. */
  opening?: RegExp;
  isClosing(line: string, firstLine: string): boolean;
  /** It can be silent for seconds while it runs, so wait twice as long before ending it without a closing line. */
  pausesLong?: true;
  /** Matches its output. If it ended on silence but was still running, these lines are kept out of later replies. */
  ownLines?: RegExp;
}

const PING: LateOutput = {
  opening: /^Sending\b/,
  isClosing: (line) => /^(?:\w+ )?Ping Results:|^\s*DROPPED by\b/i.test(line),
};

// The manuals show a closing line only for a trace that runs out of hops, and a silent hop takes seconds.
const TRACEROUTE: LateOutput = {
  isClosing(line, firstLine): boolean {
    if (/^(?:Maximum hops reached|Trace complete)/i.test(line)) return true;
    const target = /^Tracing (?:\S+ \[)?([\da-f.:]+)[\],]/i.exec(firstLine)?.[1];
    return target !== undefined && /^\s*\d+\s/.test(line) && line.split(/[\s[\]]+/).includes(target);
  },
  pausesLong: true,
  ownLines: /^ *\d+ +(?:(?:<?\d+ ms|\*) +){2}|^(?:Maximum hops reached|Trace complete)/i,
};

const TIME_SYNC: LateOutput = {
  opening: /^Attempting to synchronize\b/i,
  isClosing: (line) => /^Local time successfully changed/i.test(line),
};

const DNS_QUERY: LateOutput = { isClosing: () => false };

/** `words` are in lower case and hold no request for help. */
export function lateOutputOf([verb, ...rest]: string[]): LateOutput | undefined {
  const hasTarget = rest.some((word) => !word.startsWith("-"));
  if (verb === "ping" && hasTarget) return PING;
  if (verb === "traceroute" && hasTarget) return TRACEROUTE;
  if (verb === "time" && rest.includes("-sync")) return TIME_SYNC;
  if (verb === "dns" && rest.some((word) => word.startsWith("-query"))) return DNS_QUERY;
  return undefined;
}
