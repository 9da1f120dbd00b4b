/** A site's flow, as `ping` takes it. */
export function packetOf({ source, destination, inInterface, service }) {
  const [protocol, port] = service.split("/");
  return { source, destination, inInterface, protocol, port };
}
