export { type Credentials, describeAuth, readCredentials } from "./credentials/credentials.ts";
export { withFolderLock } from "./credentials/folder-lock.ts";
export { forgetLogin, type NewLogin, ownsPassword, saveLogin } from "./credentials/login.ts";
export { choosePasswordStorage, describeStorage, type PasswordStorage } from "./credentials/password-store.ts";
export { ConfigError, type ConfigErrorCode } from "./errors.ts";
export { decodeText } from "./files/decode.ts";
export {
  DEFAULT_FIREWALL,
  firewallNameOf,
  firewallPath,
  listFirewalls,
  scanFirewalls,
  settingsFolders,
  slashCommand,
} from "./inventory/firewalls.ts";
export {
  checkSettingsPath,
  type Environment,
  type LocateOptions,
  locateConfig,
  locateState,
  refuseVariableIn,
  resolvePath,
} from "./inventory/paths.ts";
export {
  formatAccount,
  formatAddress,
  type HostInput,
  judgeHostKeys,
  parsePort,
  parseTarget,
  parseUsername,
} from "./settings/address.ts";
export { type Auth, DEFAULT_CONNECT_TIMEOUT_MS, DEFAULT_PORT, type Login } from "./settings/schema.ts";
export { loadExpectSetting, loadSettings, type Settings } from "./settings/settings.ts";
export { hasTag } from "./settings/tags.ts";
