// Rule sets as plain numbers: read from ClassBench, or generated.

export type Range = [low: number, high: number];
/** The addresses of a rule are always networks, so each can be written as a prefix. */
export type Rule = [source: Range, destination: Range, sourcePorts: Range, ports: Range, protocol: Range];
/** One value for each field of a rule. */
export type Packet = [source: number, destination: number, sourcePort: number, port: number, protocol: number];

const TCP = 6;
const UDP = 17;
const MULTICAST = 224 * 2 ** 24;
const CLASSBENCH_LINE = /^@([\d.]+)\/(\d+)\s+([\d.]+)\/(\d+)\s+(\d+) : (\d+)\s+(\d+) : (\d+)\s+(0x\w+)\//;

export const ruleName = (index: number): string => `r${index}`;
export const allows = (index: number): boolean => index % 3 > 0;
export const protocolName = (number: number): string => (number === TCP ? "tcp" : "udp");
export const dotted = (address: number): string => [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join(".");
export const prefix = ([low, high]: Range): string => `${dotted(low)}/${32 - Math.log2(high - low + 1)}`;

function network(address: number, length: number): Range {
  const size = 2 ** (32 - length);
  const low = address - (address % size);
  return [low, low + size - 1];
}

/** The TCP and UDP rules of a ClassBench file, without their flags. */
export function readClassBench(text: string): Rule[] {
  return text
    .trim()
    .split("\n")
    .flatMap((line, at): Rule[] => {
      const fields = CLASSBENCH_LINE.exec(line)?.slice(1);
      if (!fields) throw new Error(`Line ${at + 1} is not a ClassBench rule.`);
      const field = (index: number): number =>
        (fields[index] ?? "").split(".").reduce((sum, part) => sum * 256 + Number(part), 0);
      if (field(8) !== TCP && field(8) !== UDP) return [];
      return [
        [
          network(field(0), field(1)),
          network(field(2), field(3)),
          [field(4), field(5)],
          [field(6), field(7)],
          [field(8), field(8)],
        ],
      ];
    });
}

/** Returns a function that draws a whole number from a range, the same on every run. */
function seededDraw(): (range: Range) => number {
  let state = 1;
  return ([low, high]) => {
    state = (state * 48_271) % 2_147_483_647;
    return low + Math.floor((state / 2_147_483_647) * (high - low + 1));
  };
}

/** Rules inside 10.0.0.0/8. Every fiftieth is covered by the two before it together, and by neither alone. */
export function generateRules(count: number): Rule[] {
  const draw = seededDraw();
  const address = (lengths: number[]): Range =>
    network(draw(network(10 * 2 ** 24, 8)), lengths[draw([0, lengths.length - 1])] ?? 32);
  const rules: Rule[] = [];
  while (rules.length < count) {
    const [low, protocol] = [draw([1, 2000]), draw([0, 2]) ? TCP : UDP];
    const high = low + (draw([0, 4]) ? 1 : 1000);
    const [source, destination] = [address([16, 16, 20, 24, 32]), address([8, 16, 24, 24, 32])];
    const ports: Range[] =
      rules.length % 50 === 0
        ? [
            [low, low],
            [low + 1, high],
            [low, high],
          ]
        : [[low, high]];
    rules.push(...ports.map((range): Rule => [source, destination, [0, 65_535], range, [protocol, protocol]]));
  }
  return rules.slice(0, count);
}

/**
 * Packets from inside random rules, with every fifth sent to a random port. There are no multicast addresses, which a
 * firewall routes to itself and a plain packet filter does not.
 */
export function generatePackets(rules: Rule[], count: number): Packet[] {
  const draw = seededDraw();
  const unicast = rules.filter(([[source], [destination]]) => Math.max(source, destination) < MULTICAST);
  return Array.from({ length: count }, (_, at) => {
    const rule = unicast[draw([0, unicast.length - 1])] as Rule;
    return rule.map(([low, high], field) =>
      field === 3 && at % 5 === 0 ? draw([1, 65_535]) : draw([low, Math.min(high, MULTICAST - 1)]),
    ) as Packet;
  });
}
