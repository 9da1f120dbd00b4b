export { type Credentials, describeAuth, readCredentials } from "./credentials.ts";
export { ConfigError, type ConfigErrorCode } from "./errors.ts";
export { DEFAULT_FIREWALL, firewallPath, listFirewalls } from "./firewalls.ts";
export { type Environment, type LocateOptions, locateConfig } from "./paths.ts";
export type { Auth } from "./schema.ts";
export { loadSettings, type Settings } from "./settings.ts";
