import { connect, createServer, type Socket } from "node:net";
import { listenOnLoopback } from "./listen.ts";

export interface Relay extends AsyncDisposable {
  port: number;
  /** Times a client's bytes were answered by the server. Tests may set it back to 0. */
  roundTrips: number;
  bytesFromServer: number;
  bytesToServer: number;
  /** Connections accepted so far. */
  accepted: number;
  /** Connections that are open now. */
  readonly open: number;
  /** Stops forwarding on the open connections without closing them, as a dead link does. */
  freeze(): void;
  /** Cuts the open connections. */
  drop(): void;
}

interface Link {
  client: Socket;
  server: Socket;
  frozen: boolean;
}

/** A TCP relay on loopback that adds delay, counts round trips and injects link faults. */
export async function startRelay(targetPort: number, roundTripMs = 0): Promise<Relay> {
  const links = new Set<Link>();
  // Timers of one duration fire in order, so the bytes stay in order.
  const later = (action: () => void): unknown => (roundTripMs > 0 ? setTimeout(action, roundTripMs / 2) : action());

  const forward = (link: Link, from: Socket, to: Socket, delivered: () => void): void => {
    from.on("error", () => {});
    from.on("data", (chunk) =>
      later(() => {
        if (link.frozen) return;
        delivered();
        if (from === link.server) relay.bytesFromServer += chunk.length;
        else relay.bytesToServer += chunk.length;
        to.write(chunk);
      }),
    );
    from.on("close", () => later(() => (link.frozen && from === link.server ? undefined : to.destroySoon())));
  };

  const listener = createServer({ noDelay: true }, (client) => {
    const link = { client, server: connect({ host: "127.0.0.1", port: targetPort, noDelay: true }), frozen: false };
    links.add(link);
    relay.accepted++;
    client.on("close", () => links.delete(link));
    let answerOwed = false;
    forward(link, client, link.server, () => {
      answerOwed = true;
    });
    forward(link, link.server, client, () => {
      if (answerOwed) relay.roundTrips++;
      answerOwed = false;
    });
  });

  const relay: Relay = {
    port: await listenOnLoopback(listener),
    roundTrips: 0,
    bytesFromServer: 0,
    bytesToServer: 0,
    accepted: 0,
    get open(): number {
      return links.size;
    },
    freeze(): void {
      for (const link of links) link.frozen = true;
    },
    drop(): void {
      for (const { client, server } of links) {
        client.destroy();
        server.destroy();
      }
    },
    async [Symbol.asyncDispose](): Promise<void> {
      relay.drop();
      await listener[Symbol.asyncDispose]();
    },
  };
  return relay;
}
