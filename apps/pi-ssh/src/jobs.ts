import { existsSync } from "node:fs";
import { formatSize } from "@earendil-works/pi-coding-agent";
import {
  type Call,
  type CommandResult,
  checkCommand,
  type OpenSsh,
  planTransfer,
  SshError,
  type Target,
} from "@pi-clavister/openssh";
import { CommandOutput } from "./command-output.ts";
import type { Proposal } from "./gate.ts";
import { counted, type Outcome, outcomeOfError } from "./outcome.ts";
import { isPrivileged } from "./policy.ts";
import type { Request } from "./tool.ts";

export interface Run {
  call: Call;
  /** May be called as often as there is news. */
  progress(describe: () => Pick<Outcome, "text" | "summary">): void;
  /** Adds the call's notices to the first lines of its result, and masks them. */
  heading(text: string): string;
}

/** Work that has been checked and described, and has not touched the network. */
export interface Job {
  proposal: Proposal;
  run(run: Run): Promise<Outcome>;
}

export function required<Name extends keyof Request>(request: Request, name: Name): NonNullable<Request[Name]> {
  const value = request[name];
  if (value) return value;
  throw new SshError("invalid-input", `The action "${request.action ?? "command"}" needs "${name}".`);
}

function reasonField({ reason }: Request): Proposal["fields"][number] {
  return ["Reason", reason?.trim() || "(none given)"];
}

const LEFT_RUNNING =
  "The command has ended, but something that it started is still running, and was left running. " +
  "Its further output is lost, and on some hosts writing it ends the process, so redirect both stdout and stderr.";
const UNWATCHED =
  "The host did not run the line that ssh_run puts before a command. Unless the command has a syntax error, " +
  "the host forces or filters commands. The command may still have run, so do not repeat it unless the output shows " +
  "that it was refused. For a host that allows only certain commands, set bare: true.";

function outcomeOfCommand({ exitCode, leftRunning, unwatched }: CommandResult): Outcome {
  const lines = [`Exit code: ${exitCode ?? "unknown"}`, leftRunning && LEFT_RUNNING, unwatched && UNWATCHED];
  return {
    outcome: exitCode === 0 ? "succeeded" : "failed",
    text: lines.filter(Boolean).join("\n"),
    summary: `exit ${exitCode ?? "unknown"}${leftRunning ? " · left running" : ""}`,
  };
}

export function commandJob(ssh: OpenSsh, target: Target, request: Request): Job {
  const command = required(request, "command");
  const { sudo = false, bare } = request;
  checkCommand(command);
  const alwaysAsks = isPrivileged(target, command, sudo);
  const kind = alwaysAsks ? "this privileged command" : "this command";
  const title = `Run ${sudo ? "this command as root, with sudo," : kind} over SSH?`;
  const fields: Proposal["fields"] = [reasonField(request), ["Command", command]];
  if (bare) fields.push(["Note", "It is sent bare, so Escape cannot stop it on the host."]);
  return {
    proposal: { target, title, fields, subject: command, alwaysAsks },
    async run({ call, progress, heading }): Promise<Outcome> {
      const output = new CommandOutput(() => ssh.secrets());
      const onOutput: CommandOutput["append"] = (text, stream) => {
        output.append(text, stream);
        progress(() => ({ text: output.preview, summary: counted(output.lines, "line") }));
      };
      const end = await ssh
        .run(target, { ...call, command, sudo, bare, onOutput })
        .then(outcomeOfCommand, outcomeOfError);
      const { text, truncated } = output.finish(heading(end.text));
      const ran = output.lines > 0 || end.summary.startsWith("exit");
      const summary = [end.summary, ran && counted(output.lines, "line"), truncated && "truncated"];
      return { outcome: end.outcome, text, summary: summary.filter(Boolean).join(" · ") };
    },
  };
}

export async function transferJob(ssh: OpenSsh, target: Target, request: Request, cwd: string): Promise<Job> {
  if (request.sudo) {
    throw new SshError(
      "invalid-input",
      "A transfer cannot use sudo. Copy through the remote home, and move it by command.",
    );
  }
  const direction = required(request, "direction");
  const paths = { source: required(request, "source"), destination: required(request, "destination") };
  const transfer = await planTransfer({ direction, ...paths, recursive: request.recursive }, cwd);
  const { localPath, realLocalPath, remotePath, totalBytes } = transfer;
  const local = realLocalPath === localPath ? localPath : `${localPath}, which is really ${realLocalPath}`;
  const uploads = direction === "upload";
  const fields: Proposal["fields"] = [reasonField(request), ["Local", local], ["Remote", remotePath]];
  if (uploads) {
    fields.push(["Note", `Sends ${formatSize(totalBytes ?? 0)}, and replaces remote files of the same name.`]);
  } else if (existsSync(localPath)) {
    fields.push(["Note", "The local path exists. Files of the same name are replaced."]);
  }
  const title = `${uploads ? "Upload" : "Download"} this ${transfer.recursive ? "directory" : "file"} over SSH?`;
  const remote = `${remotePath} on ${target.address}`;
  const subject = uploads ? `${localPath} to ${remote}` : `${remote} to ${localPath}`;
  return {
    proposal: { target, title, fields, subject, alwaysAsks: true },
    async run({ call, progress, heading }): Promise<Outcome> {
      const total = totalBytes ? ` of ${formatSize(totalBytes)}` : "";
      const onProgress = (bytes: number): void => progress(() => ({ text: "", summary: formatSize(bytes) + total }));
      const end = await ssh.copy(target, { ...call, transfer, onProgress }).then(
        (bytes): Outcome => ({
          outcome: "succeeded",
          text: `${uploads ? "Uploaded" : "Downloaded"} ${subject} (${counted(bytes, "byte")}).`,
          summary: formatSize(bytes),
        }),
        outcomeOfError,
      );
      return { ...end, text: heading(end.text) };
    },
  };
}
