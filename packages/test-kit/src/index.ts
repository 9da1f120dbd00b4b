export { type Account, createAccount } from "./account.ts";
export { CLI } from "./cli.ts";
export { TestClock } from "./clock.ts";
export { propertyOptions, sampled, THOROUGH } from "./depth.ts";
export { listenOnLoopback } from "./listen.ts";
export { isRunning, readIfThere } from "./observe.ts";
export {
  createPiHome,
  type PiHome,
  type PiOptions,
  type PiRun,
  preparePi,
  repositoryRoot,
  runPi,
  type ToolResult,
} from "./pi.ts";
export { openPiTerminal, type Terminal } from "./pi-terminal.ts";
export { type ProcessOptions, type ProcessResult, runProcess } from "./process.ts";
export { type Relay, startRelay } from "./relay.ts";
export { findProgram, lacks, lacksRoot } from "./requirements.ts";
export { type ModelTurn, type ScriptedModel, startScriptedModel, type ToolCall } from "./scripted-model.ts";
export { writeSettings } from "./settings.ts";
export { branchOffice, headOffice, unlinkedBranch } from "./sites/company.ts";
export { LEASED_IP, type Site, type SiteFlow } from "./sites/office.ts";
export { SITES, SITES_TIME } from "./sites/sites.ts";
export { type SshHost, startSshHost, writeSshConfig } from "./ssh-host.ts";
export { fingerprintOf, generateKey, type Sshd, type SshdOptions, startSshd } from "./sshd.ts";
export { temporaryDirectory } from "./temporary-directory.ts";
export { waitUntil } from "./wait.ts";
