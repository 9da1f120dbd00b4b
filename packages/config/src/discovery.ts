// A second entry point, for callers that need to know which firewalls exist without loading the schema library.
export {
  backupDirectoryOf,
  DEFAULT_FIREWALL,
  keyFolderOf,
  listFirewalls,
  scanFirewalls,
} from "./inventory/firewalls.ts";
export { locateConfig } from "./inventory/paths.ts";
