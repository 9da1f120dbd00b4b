import { type Lab, withLab } from "./devices.ts";
import { median, round, shuffled, table } from "./figures.ts";
import { clientPeer } from "./peers/client.ts";
import { floorPeer } from "./peers/floor.ts";
import { mcpPeer } from "./peers/mcp.ts";
import type { Peer } from "./peers/peer.ts";
import { piPeer } from "./peers/pi.ts";
import { scriptedPeers } from "./peers/scripted.ts";
import { checkOutput, READ, WORKLOADS, type Workload } from "./workloads.ts";

const CONNECT_SAMPLES = 7;
const BACK_TO_ROOT: Workload = { ...READ, lines: ["cc /", ...READ.lines] };

/** Medians in the order of `peers`. Each round takes them in a new order, and the first round is not counted. */
async function compare(
  peers: Peer[],
  samples: number,
  measure: (peer: Peer) => Promise<number | undefined>,
): Promise<number[]> {
  const times = new Map(peers.map((peer) => [peer, [] as number[]]));
  for (let sample = 0; sample <= samples; sample++) {
    for (const peer of shuffled(peers)) {
      const ms = await measure(peer);
      if (sample > 0 && ms !== undefined) times.get(peer)?.push(ms);
    }
  }
  return [...times.values()].map(median);
}

async function measureAll(lab: Lab, share: number): Promise<string> {
  const peers = [
    floorPeer(lab.device),
    clientPeer(lab),
    await piPeer(lab),
    await mcpPeer(lab),
    ...scriptedPeers(lab.device),
  ];
  try {
    const columns = [await compare(peers, CONNECT_SAMPLES, (peer) => peer.connect())];
    for (const workload of WORKLOADS) {
      const column = await compare(peers, Math.ceil(workload.samples * share), async (peer) => {
        const { ms, output } = await peer.run(workload);
        checkOutput(peer.name, workload, output);
        if (workload.context) await peer.run(BACK_TO_ROOT);
        return ms;
      });
      columns.push(column);
    }
    const cell = (ms: number, floor: number): string =>
      Number.isNaN(ms) ? "" : `${round(ms)} (${(ms / floor).toFixed(2)}×)`;
    const rows = peers.map(({ name }, index) => [
      name,
      ...columns.map((times) => cell(times[index] ?? 0, times[0] ?? 0)),
    ]);
    return table(["Client", "Connect", ...WORKLOADS.map(({ name }) => name)], rows);
  } finally {
    await Promise.all(peers.map((peer) => peer.close()));
  }
}

export async function benchLatency(roundTripMs: number): Promise<string> {
  // A long round trip drowns the noise, so fewer samples do.
  return withLab(1, roundTripMs, (lab) => measureAll(lab, roundTripMs >= 100 ? 0.3 : 1));
}
