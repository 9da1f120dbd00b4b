import { createRequire } from "node:module";
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import { DEFAULT_FIREWALL, firewallPath } from "@pi-clavister/config";
import {
  applyChanges,
  backUp,
  diffConfiguration,
  examine,
  formatBackup,
  formatChanges,
  formatChecks,
  formatDiff,
  labelled,
  type NamedFirewall,
  type Report,
  readChanges,
} from "@pi-clavister/cos-client";
import { runForget } from "../login/forget.ts";
import { runLoginWizard } from "../login/wizard.ts";
import { describeProgress, present, presentFailure } from "../present.ts";
import type { Session } from "../session.ts";
import { Activity } from "./activity.ts";
import type { Invocation } from "./arguments.ts";
import type { Subcommand } from "./register.ts";
import { describeStatus } from "./status.ts";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };

type Local = "logins" | "forget" | "status" | "disconnect" | "reload";
type Action = (target: NamedFirewall, invocation: Invocation, activity: Activity) => Promise<Report | string>;

/** The subcommands that talk to one firewall. */
const ACTIONS: Record<Exclude<Subcommand, Local>, Action> = {
  async connect({ firewall }, _invocation, { signal }): Promise<string> {
    await firewall.connect(signal);
    return `Connected to ${firewall.device ?? "the firewall, which has hung up again"}.`;
  },
  run: ({ firewall }, { command, context }, { signal, say }) =>
    firewall.run(
      { command, context },
      { signal, actor: "person", onProgress: (progress): void => say(describeProgress(progress)) },
    ),
  changes: ({ firewall }, _invocation, { signal }) => readChanges(firewall, signal, "person").then(formatChanges),
  async apply(target, { newSettings }, activity): Promise<string> {
    activity.requireDialogs(
      'Apply asks first, which this mode cannot do. Use the terminal UI, or "clavister apply --yes".',
    );
    const { text } = await applyChanges(target.firewall, {
      signal: activity.signal,
      actor: "person",
      newSettings,
      onProgress: activity.say,
      confirm: (changes, signal) =>
        activity.confirm(
          labelled(target, formatChanges(changes)),
          "Activate these changes?",
          "Activate, then commit",
          signal,
        ),
    });
    return text;
  },
  backup: ({ firewall }, _invocation, { signal }) => backUp(firewall, signal).then(formatBackup),
  diff: ({ firewall }, { backups: [from, to] }, { signal }) =>
    diffConfiguration(firewall, { from, to, signal }).then(formatDiff),
  doctor: ({ firewall }, _invocation, { signal }) =>
    examine(firewall, signal).then((checks) => formatChecks(checks, version)),
};

async function changeLogin(session: Session, ctx: ExtensionCommandContext, invocation: Invocation): Promise<undefined> {
  const fleet = await session.fleet();
  const isNew = invocation.subcommand === "logins";
  const name = isNew ? (invocation.firewall ?? DEFAULT_FIREWALL) : (await fleet.get(invocation.firewall)).name;
  const path = firewallPath(await session.defaultPath(), name);
  const changed = await (isNew ? runLoginWizard(ctx, path, name) : runForget(ctx, path));
  if (changed) await fleet.used.get(name)?.reload();
}

async function letGo(session: Session, name: string | undefined, how: "disconnect" | "reload"): Promise<string> {
  const fleet = await session.fleet();
  const firewalls = name === undefined ? [...fleet.used.values()] : [(await fleet.get(name)).firewall];
  await Promise.all(firewalls.map((firewall) => firewall[how]()));
  const afterwards =
    how === "reload" ? "The settings are read again on next use." : "Pending changes stay on the firewall.";
  return `Disconnected${name === undefined ? "" : ` from ${name}`}. ${afterwards}`;
}

/** Returns what to show, unless the subcommand has dialogs that say it all. */
export async function perform(
  session: Session,
  ctx: ExtensionCommandContext,
  invocation: Invocation,
): Promise<string | undefined> {
  const { subcommand, firewall: name } = invocation;
  if (subcommand === "logins" || subcommand === "forget") return changeLogin(session, ctx, invocation);
  if (subcommand === "status") return describeStatus(await session.fleet(), name);
  if (subcommand === "disconnect" || subcommand === "reload") return letGo(session, name, subcommand);

  const target = await (await session.fleet()).get(name);
  const activity = new Activity(ctx, `/clavister ${subcommand}`);
  const result = await ACTIONS[subcommand](target, invocation, activity)
    .catch((error: unknown) => presentFailure(target, error))
    .finally(() => activity.end());
  const { text } = await present(
    target,
    typeof result === "string" ? { output: result, lateOutput: "", notes: [] } : result,
  );
  return text;
}
