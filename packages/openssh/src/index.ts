export type { Call, Operator, SecretQuestion } from "./call.ts";
export type { Alias } from "./config-file.ts";
export { SshError, type SshErrorCode } from "./error.ts";
export type { CommandResult } from "./host.ts";
export { OpenSsh, type OpenSshOptions } from "./openssh.ts";
export type { Command } from "./remote-command.ts";
export { checkCommand } from "./request.ts";
export type { Target } from "./target.ts";
export { planTransfer, type Transfer, type TransferRequest } from "./transfer-plan.ts";
