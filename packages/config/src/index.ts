export { type Credentials, describeAuth, readCredentials } from "./credentials.ts";
export { ConfigError, type ConfigErrorCode } from "./errors.ts";
export { DEFAULT_FIREWALL, firewallPath, listFirewalls, slashCommand } from "./firewalls.ts";
export { forgetLogin, type Login, ownsPassword, saveLogin } from "./login.ts";
export { choosePasswordStorage, describeStorage, type PasswordStorage } from "./password-store.ts";
export { type Environment, type LocateOptions, locateConfig } from "./paths.ts";
export { type Auth, DEFAULT_CONNECT_TIMEOUT_MS, DEFAULT_PORT } from "./schema.ts";
export { loadSettings, type Settings } from "./settings.ts";
export { formatAddress, judgeHostKeys, parsePort, parseTarget, parseUsername, type TypedTarget } from "./target.ts";
