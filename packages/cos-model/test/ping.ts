/** What the simulator does with a packet. `rule` is absent if something other than a rule dropped it. */
export function ping(simulator, { source, destination, inInterface, protocol, port, sourcePort = 40000 }) {
  const options = protocol === "icmp" ? "" : `-${protocol} -port=${port} -srcport=${sourcePort}`;
  const line = `ping ${destination} -srcif=${inInterface} -srcip=${source} ${options} -verbose`;
  const output = simulator.console([line]);
  const [, fate, rule] = [...output.matchAll(/(allowed|DROPPED) (?:by rule "(\w+)")?/g)].at(-1);
  const [from, to] = ["source", "destination"].map((side) => output.match(`${side} translated to (\\S+)`)?.[1]);
  return { line, verdict: fate === "allowed" ? "allow" : "deny", rule, from, to };
}

/** A trace's translation, in the words of `ping`. */
export function translationOf({ translation }, destination) {
  const to = translation?.port
    ? `${translation.destination ?? destination}:${translation.port}`
    : translation?.destination;
  return { from: translation?.source, to };
}
