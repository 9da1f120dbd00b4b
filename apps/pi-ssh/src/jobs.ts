import { existsSync } from "node:fs";
import { formatSize } from "@earendil-works/pi-coding-agent";
import { type Call, checkCommand, type OpenSsh, planTransfer, SshError, type Target } from "@pi-clavister/openssh";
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

export function commandJob(ssh: OpenSsh, target: Target, request: Request): Job {
  const command = required(request, "command");
  const { sudo = false } = request;
  checkCommand(command);
  const alwaysAsks = isPrivileged(target, command, sudo);
  const kind = alwaysAsks ? "this privileged command" : "this command";
  const title = `Run ${sudo ? "this command as root, with sudo," : kind} over SSH?`;
  return {
    proposal: { target, title, fields: [reasonField(request), ["Command", command]], subject: command, alwaysAsks },
    async run({ call, progress, heading }): Promise<Outcome> {
      const output = new CommandOutput(() => ssh.secrets());
      const onOutput: CommandOutput["append"] = (text, stream) => {
        output.append(text, stream);
        progress(() => ({ text: output.preview, summary: counted(output.lines, "line") }));
      };
      const end = await ssh.run(target, { ...call, command, sudo, onOutput }).then(
        ({ exitCode }): Outcome => ({
          outcome: exitCode === 0 ? "succeeded" : "failed",
          text: `Exit code: ${exitCode}`,
          summary: `exit ${exitCode}`,
        }),
        outcomeOfError,
      );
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
    const modes = transfer.recursive ? " Directories of the same name may get the local permissions." : "";
    fields.push(["Note", `Sends ${formatSize(totalBytes ?? 0)}, and replaces remote files of the same name.${modes}`]);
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
