import { slashCommand } from "@pi-clavister/config";
import type { NextSteps } from "@pi-clavister/subcommands";

export const NEXT_STEPS: NextSteps = {
  "no-config": (path) => `Run ${slashCommand("logins", path)}.`,
  "bad-config": (path) => `Then run ${slashCommand("reload", path)}.`,
  "no-credential": (path) => `${slashCommand("logins", path)} saves a password.`,
  "no-secret": (_path, { secret }) =>
    `The user enters it with /clavister secret ${secret?.name}${secret?.type === "PSK" ? "" : ` ${secret?.type}`}`,
  "login-refused": (path, { atBastion }) =>
    atBastion
      ? `Correct "jump" in the settings file. ${slashCommand("connect", path)} then tries at once.`
      : `${slashCommand("logins", path)} saves another password, and ${slashCommand("connect", path)} tries at once.`,
};
