import type { Definition, Invocation } from "./definition.ts";
import type { Work } from "./host.ts";

export interface Subcommand extends Definition {
  /** Its text is meant to be saved, so one firewall's gets no name above it. */
  printsFile?: true;
  /** Its text is the firewall's own, or a secret. */
  printsVerbatim?: true;
  /** Absent for a series of dialogs, which is the front end's own work. */
  load?(invocation: Invocation): Promise<Work>;
}
