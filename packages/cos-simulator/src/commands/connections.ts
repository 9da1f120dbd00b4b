import { Refusal } from "../command-line.ts";
import { familyOf, holds } from "../ip.ts";
import { type Command, numberOption } from "./command.ts";

const HEADER = [
  "State     Proto  Source                    Destination               Tmout",
  "--------  -----  ------------------------  ------------------------  ------",
];

export const connections: Command = {
  summary: "List open connections.",
  usage:
    "[-show] [-num=<n>] [-verbose] [-protocol=<Name>] [-srciface=<Interface>] [-srcip=<IP>] [-srcport=<n>] [-destiface=<Interface>] [-destip=<IP>] [-destport=<n>]",
  run(_cli, { options }): string[] {
    const count = numberOption(options, "num", 8, 1_000_000);
    for (const [name, value] of options) {
      if (name.endsWith("ip") && !familyOf(value)) throw new Refusal(`Invalid -${name}: use an address or a network`);
    }
    const filters = [...options];
    const lines = [...HEADER];
    for (let row = 0; row < count; row++) {
      const fields: Record<string, string> = {
        protocol: "tcp",
        srciface: "lan",
        srcip: `192.168.1.${100 + (row % 150)}`,
        srcport: String(10_000 + (row % 50_000)),
        destiface: "wan",
        destip: `198.51.100.${100 + (row % 97)}`,
        destport: "443",
      };
      const fits = ([name, wanted]: [string, string]): boolean => {
        const value = fields[name];
        return value === undefined || (name.endsWith("ip") ? holds(wanted, value) : value === wanted.toLowerCase());
      };
      if (!filters.every(fits)) continue;
      const source = `lan:${fields.srcip}:${fields.srcport}`;
      lines.push(`TCP_OPEN  TCP    ${source}   wan:${fields.destip}:443    ${262_144 - (row % 9973)}`);
    }
    return lines;
  },
};
