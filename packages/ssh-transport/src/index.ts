export { connectSsh, readHostKeys } from "./connect.ts";
export { SshError, type SshErrorCode } from "./errors.ts";
export { connectThrough, nameBastion, readHostKeysThrough } from "./jump.ts";
export type {
  Algorithms,
  Bastion,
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
