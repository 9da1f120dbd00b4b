/** The lines that say the same of one flow, whatever their time. A name that they lack is empty. */
export interface LoggedFlow {
  verdict: "allow" | "deny";
  /** As the lines name it. It may also be a setting, or a rule of the firewall's own such as `Default_Rule`. */
  rule: string;
  /** The SAT rules that translated it. */
  sourceSat: string;
  destinationSat: string;
  inInterface: string;
  outInterface: string;
  /** An IPv4 address is a number. Anything else is the line's own text. */
  source: number | string;
  destination: number | string;
  /** After translation. */
  newSource: number | string;
  newDestination: number | string;
  /** As the lines spell it, such as `TCP`. */
  protocol: string;
  port: number | undefined;
  /** That of the first line. */
  sourcePort: number | undefined;
  /** Such as `ECHO_REQUEST`. Only a line about a single packet has it. */
  icmpType: string;
  /** Its connections, or its packets if it was dropped. None, if an earlier batch has counted them. */
  count: number;
  /** In milliseconds since 1970. */
  first: number;
  last: number;
  /** False where the times are a server's own, in a zone that the lines do not name. */
  isZoneKnown: boolean;
  /** Only closings were counted, so the rules decided at some earlier time. */
  isClosingOnly: boolean;
  /** Its only line ends a file with the port and no line break, so the file may have been cut there. */
  mayHaveLongerPort: boolean;
}

export function blankFlow(): LoggedFlow {
  return {
    verdict: "deny",
    rule: "",
    sourceSat: "",
    destinationSat: "",
    inInterface: "",
    outInterface: "",
    source: "",
    destination: "",
    newSource: "",
    newDestination: "",
    protocol: "",
    port: undefined,
    sourcePort: undefined,
    icmpType: "",
    count: 0,
    first: Number.NaN,
    last: Number.NaN,
    isZoneKnown: true,
    isClosingOnly: true,
    mayHaveLongerPort: false,
  };
}
