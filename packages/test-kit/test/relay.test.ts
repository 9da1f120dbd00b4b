import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, test } from "vitest";
import { startRelay } from "../src/index.ts";
import { listenOnLoopback } from "../src/listen.ts";

test("the relay counts one round trip for each answered request, however many packets it takes", async () => {
  await using server = createServer({ noDelay: true }, (socket) => socket.pipe(socket));
  await using relay = await startRelay(await listenOnLoopback(server), 40);
  const client = connect({ host: "127.0.0.1", port: relay.port, noDelay: true });
  await once(client, "connect");
  for (let request = 0; request < 3; request++) {
    client.write("a");
    client.write("b");
    for (let received = 0; received < 2; ) received += (await once(client, "data"))[0].length;
  }
  client.destroy();
  expect(relay.roundTrips).toBe(3);
});
