export { connectSsh, readHostKeys } from "./connect.ts";
export { SshError, type SshErrorCode } from "./errors.ts";
export type {
  Algorithms,
  ConnectOptions,
  Credentials,
  Deadline,
  DownloadOptions,
  Endpoint,
  HostKey,
  OpenStream,
  ShellChannel,
  ShellOptions,
  SshConnection,
} from "./types.ts";
