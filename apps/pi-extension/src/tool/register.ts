import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { type Component, Text } from "@earendil-works/pi-tui";
import { Type } from "typebox";
import { lazily } from "../lazily.ts";
import type { Session } from "../session.ts";
import { Batch } from "./batch.ts";
import type { callHeader } from "./header.ts";

const NAME = "clavister_command";

// A misspelt "context" or "firewall" must fail, not run the command somewhere else.
const parameters = Type.Object(
  {
    command: Type.String({ description: "One CLI line" }),
    context: Type.Optional(
      Type.String({ description: 'Where to run it: "IPRuleSet main", "OSPFProcess p1 > OSPFArea a1"' }),
    ),
    firewall: Type.Optional(Type.String({ description: "Its name, if there are several" })),
    timeoutMs: Type.Optional(
      Type.Integer({ minimum: 1, maximum: 600_000, description: "For slow commands; default 20000" }),
    ),
  },
  { additionalProperties: false },
);

const DESCRIPTION = [
  "Run one command in a Clavister cOS Core firewall's CLI (not a shell: no pipes). It runs at once, on a live device.",
  "Each call starts at the root; use context, not cc.",
  "Discover with help, help <command>, help -category=TYPES <Type>, show, show <Type> [<name>].",
  "Narrow big queries: connections -show -srcip=<ip> -num=50.",
  'A failure is "not sent", "rejected" or "outcome unknown" (it may have run: check before repeating).',
  "Secrets come back as [REDACTED]; never send that back. Never write a key yourself: use PSKAscii={{random:NAME}} (same NAME, same key) or {{secret:NAME}} for one that the user has.",
  "Also: /changes, /diff (since the last backup), /log.",
].join(" ");

const GUIDELINES = [
  `${NAME}: add, set and delete are only pending. Send them with show -changes and show -errors in one batch, and read the results: activate applies every administrator's changes.`,
  `${NAME}: then send activate and commit as two calls of one batch, with nothing between. commit waits about 25 s and is sent only if a new login works. Unless its result starts with "Committed", do not report success.`,
];

const loadExecutor = lazily(() => import("./execute.ts"));

export function registerTool(pi: ExtensionAPI, session: Session): void {
  const batch = new Batch(pi, NAME);
  // Redaction would double the extension's share of Pi's start-up, so the header loads before the first turn instead.
  let header: typeof callHeader | undefined;
  const loadHeader = lazily(async () => {
    header = (await import("./header.ts")).callHeader;
  });

  pi.registerTool({
    name: NAME,
    label: "Clavister",
    description: DESCRIPTION,
    promptSnippet: "Run a CLI command on a Clavister firewall",
    promptGuidelines: GUIDELINES,
    parameters,
    executionMode: "sequential",
    execute: async (id, args, signal, onUpdate) =>
      (await loadExecutor()).execute(session, batch, id, args, signal, onUpdate),
    renderCall(args, theme, { invalidate }): Component {
      if (header) return header(NAME, args, theme, session);
      // A resumed session is drawn before any turn. If loading fails, the arguments stay hidden.
      loadHeader().then(invalidate, () => {});
      return new Text(NAME, 0, 0);
    },
  });

  pi.on("before_agent_start", async ({ systemPromptOptions }, ctx) => {
    if (ctx.mode === "tui") await loadHeader();
    const names = await session.names();
    if (names.every((name) => name === "default")) return;
    systemPromptOptions.sections.clavister_firewalls = `Values for the firewall parameter of ${NAME}: ${names.join(", ")}`;
  });
}
