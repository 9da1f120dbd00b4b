import type { Definition, Invocation } from "./definition.ts";
import type { Work } from "./host.ts";

export interface Subcommand extends Definition {
  /** Its text is meant to be saved, so one firewall's gets no name above it. */
  printsFile?: true;
  load(invocation: Invocation): Promise<Work>;
}
