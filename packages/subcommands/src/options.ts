// Every option, once, so that a name means the same in every subcommand.

export const OPTIONS = {
  // Which firewalls.
  firewall: { value: "name", help: "a firewall in clavister.d" },
  all: { help: "every firewall" },
  tag: { value: "tag", help: "every firewall with this tag" },

  // What is read.
  from: {
    value: "backup",
    help: "read this backup or file instead of the firewall",
    helpFor: { model: "read the backup of this name instead of the firewall" },
    ofOneFirewall: true,
  },
  pending: { help: "answer as if the pending edits were committed" },
  file: { value: "file", help: "read the input from this file", readsFile: true, takesStdin: true },
  desired: {
    value: "path",
    help: "an edited export that the firewall is to equal, or a folder of them",
    readsFile: true,
    takesStdin: true,
  },
  base: { value: "backup", help: "with --desired, the backup, version or file that it was taken from" },
  log: {
    value: "file",
    help: "the firewall's syslog, in place of the setting trafficLog; it may be .gz, or hold * and ?",
    helpFor: { cli: "the firewall's syslog, in place of the setting trafficLog; it may be .gz" },
    repeats: true,
    readsFile: true,
    takesStdin: true,
  },
  host: {
    value: "name",
    help: "what the log calls the firewall, if it holds several",
    readsFile: true,
    ofOneFirewall: true,
  },
  baseline: {
    value: "file",
    help: "only findings that this earlier output of audit --json lacks",
    readsFile: true,
    takesStdin: true,
  },

  // What is asked.
  since: { value: "when", help: "only changes since then, such as 7d, 12h or 2027-01-31" },
  at: { value: "time", help: "judge the hours of schedules too: now, or as in 2027-01-31T09:30" },
  in: { value: "interface", help: "the interface on which the traffic arrives" },
  path: { help: "follow one packet from firewall to firewall; --firewall names the first", spansFleet: true },
  flow: { value: "flow", help: 'only those that changed its verdict, as in "10.0.0.5 printer1 tcp/9100"' },
  kind: { value: "kinds", help: "only these kinds, with commas between" },
  changes: { help: "leave out the reads and the backups" },
  outside: { help: "leave out what this computer committed" },
  thorough: { help: "also read the help on every type, for the maintainers" },

  // What is printed, and where.
  format: { value: "format", help: "the form of the result" },
  full: { help: "leave nothing out" },
  match: { value: "text", help: "keep only the lines that hold this text, and their header" },
  share: { help: "print only a summary of the agreement, without names or addresses" },
  out: { value: "file", help: "write the result to this file", readsFile: true },
  dir: { value: "folder", help: "write <firewall>.sgs there, for each firewall", readsFile: true },

  // How a change is made.
  "dry-run": { help: "print the commands, and send nothing" },
  yes: { help: "do not ask", commits: true },
  message: { value: "text", help: "why the change is made, for the history" },
  expect: {
    value: "file",
    help: "flows that must get their verdict, beside the standing rules",
    readsFile: true,
    takesStdin: true,
  },
  check: {
    value: "read => text",
    help: "must hold on the new login, or the commit is withheld",
    repeats: true,
    commits: true,
  },
  "without-peer": { help: "go on with one node if its HA peer does not answer", commits: true },
  "new-key": { value: "NAME", help: "rotate the key of this {{random:NAME}}", repeats: true },
  "new-settings": { value: "file", help: "prove access with these settings: a new port, address or password" },
  "replacement-hardware": { help: "accept the backup of the device that this one replaces" },
  context: { value: "context", help: 'where to start, such as "IPRuleSet main"' },
  "timeout-ms": { value: "ms", help: "how long each command may take" },

  // What an intent wants.
  until: { value: "day", help: "the firewall ends the access at the end of this day, as in 2027-01-31" },
  name: { value: "feed", help: "the feed's name, in place of its file's", readsFile: true },
  remove: { help: "unblock the addresses, or the whole feed" },
  as: { value: "service", help: "the outside port, if it is not the host's" },
  address: { value: "address", help: "one outside address or line, and not all" },
  source: { value: "sources", help: "only for these, and not the whole internet" },
  local: { value: "networks", help: "those of the first firewall; its LAN by default" },
  remote: { value: "networks", help: "those of the second firewall; its LAN by default" },
  service: { value: "services", help: "what may pass in both directions; any by default" },

  // Setting up.
  show: { help: "show it to you alone", helpFor: { cli: "print its value" } },
  earlier: { value: "n", help: "with --show, the key from n rotations ago" },
  forget: { help: "delete the kept key from this computer" },
  "allow-changes": { help: "let the client send any command, not only reads" },
} as const;

export type OptionName = keyof typeof OPTIONS;
