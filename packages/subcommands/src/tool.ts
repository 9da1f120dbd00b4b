// The model's tool as every front end offers it. Pi loads this at start-up, so it imports nothing.

export const TOOL_NAME = "clavister_command";

/** Offers only what the front end can do: send changes, and let the user enter a secret. */
export function describeTool(can: { change: boolean; enterSecrets: boolean }): string {
  const edits = [
    "These stage a proved change and show its effect; prefer them to edits: /allow <src> <dst> <service> [--until <day>], /deny <src> <dst> <service>,",
    "/publish <host> <service> [--as <service>], /block <address> [--remove], /retire <host>, /tidy, /tunnel <firewall> <other>.",
    "Most take --all, --tag and --message; see /help <subcommand>.",
    "Edits: add IP4Address <name> Address=; add ServiceTCPUDP <name> DestinationPorts=;",
    "add IPPolicy Name= SourceInterface= SourceNetwork= DestinationInterface= DestinationNetwork= Service= [Index=1] [Action=Deny]; set; delete.",
    "To stage an undo: /revert <version>.",
  ];
  const usersKey = can.enterSecrets ? ", or {{secret:NAME}} for the user's" : "";
  return [
    "Run one command in a live Clavister cOS Core firewall's CLI (no pipes). Each call starts at the root: use context, not cc.",
    "Discover with help <command>, help <Type>, show <Type> [<name>].",
    "Prefer these to reading tables: /trace <src> <dst> <service> [--path], /reach <src> [<dst>] [<service>], /uses <name|address|port>, /audit, /usage, /health, /changes, /diff, /history, /export, /log, /list.",
    "Traffic is addresses, networks, names, lists, internet, any, tcp/443, icmp.",
    ...(can.change ? ["A ping with -srcif or -srcip sends a real packet with a forged source.", ...edits] : []),
    'A failure is "not sent", "rejected" or "outcome unknown" (it may have run: check before repeating).',
    can.change
      ? `Secrets show as [REDACTED]; never send that or write a key. Use PSKAscii={{random:NAME}} (one NAME per tunnel)${usersKey}.`
      : "Secrets show as [REDACTED].",
  ].join(" ");
}

export const TOOL_DESCRIPTION: string = describeTool({ change: true, enterSecrets: true });

export const TOOL_GUIDELINES: string[] = [
  `${TOOL_NAME}: edits are only pending. Stage a job, or send edits and /changes in one batch, and read the traffic and errors: activate applies every administrator's changes.`,
  `${TOOL_NAME}: then send activate and commit as two calls of one batch. commit waits about 25 s and is sent only if a new login works. Report success only if it says "Committed".`,
];

/** A misspelt "context" or "firewall" must fail, not run the command somewhere else. */
export const TOOL_PARAMETERS = {
  type: "object",
  required: ["command"] as string[],
  properties: {
    command: { type: "string" },
    context: { type: "string", description: 'Such as "RoutingTable main" or "OSPFProcess p1 > OSPFArea a1"' },
    firewall: { type: "string", description: "Its name, if there are several" },
    match: { type: "string", description: "Keep only lines with this text" },
    timeoutMs: { type: "integer", minimum: 1, maximum: 600_000 },
  },
  additionalProperties: false,
} as const;

/** Models and strict clients write `null` or `""` for a parameter that they do not use. */
export function withoutUnset(written: unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(written ?? {}).filter(([, value]) => value !== null && value !== ""));
}

/** What a script gets: the whole result, never cut. */
export const TOOL_RESULT = {
  type: "object",
  required: ["output", "notes"] as string[],
  properties: {
    firewall: { type: "string" },
    output: { type: "string" },
    rows: { type: "array", items: { type: "object" }, description: "If the output is a table" },
    results: { type: "array", items: { type: "object" }, description: "For a / command, each firewall's JSON" },
    lateOutput: { type: "string" },
    notes: { type: "array", items: { type: "string" } },
  },
} as const;
