export { connectSsh, readHostKeys } from "./connect.ts";
export { SshError, type SshErrorCode } from "./errors.ts";
export type {
  Algorithms,
  ConnectOptions,
  Credentials,
  Deadline,
  DownloadOptions,
  HostKey,
  Shell,
  ShellOptions,
  SshConnection,
  Target,
} from "./types.ts";
