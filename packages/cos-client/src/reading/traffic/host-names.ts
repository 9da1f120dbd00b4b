// How a syslog server may spell a host.

const MOST_NAMED = 10;

/** Without what a server adds, as in `source@fw1`, `fw1/relay` and `192.0.2.1:514`. */
export function bare(host: string): string {
  return host
    .trim()
    .toLowerCase()
    .replace(/^::ffff:|^.*@|\/.*|(?<=\.\d+):\d+$/g, "");
}

/** Also without its domain, so that `fw1.example.org` is `fw1`. */
export function plain(host: string): string {
  const name = bare(host);
  return /^[\d.]+$|:/.test(name) ? name : (name.split(".")[0] as string);
}

/** Two full names must be equal, since each site may have its own `fw1`. */
export function isAmong(names: readonly string[], host: string): boolean {
  const [lower, short] = [host.toLowerCase(), plain(host)];
  return names.some((name) => [lower, short].includes(name.trim().toLowerCase()) || plain(name) === lower);
}

export function listHosts(hosts: string[]): string {
  const named = hosts.filter(Boolean);
  const shown = named.slice(0, MOST_NAMED).map((host) => JSON.stringify(host));
  const more = named.length > MOST_NAMED ? [`${named.length - MOST_NAMED} more`] : [];
  return [...shown, ...more, ...(hosts.includes("") ? ["lines without a host"] : [])].join(", ");
}
