/** A source, a destination and a service, whatever the source port. */
export interface ReplayedFlow {
  /** As `trace` takes it. */
  flow: string;
  /** Its packets, if it was dropped. */
  connections: number;
  last: string;
}

/** Logged flows to which a change would do the same. */
export interface FlowGroup {
  flows: number;
  connections: number;
  last: string | null;
  /** The most used first. */
  examples: ReplayedFlow[];
  /** If not, there were too many flows to tell apart, and `flows` and the examples' counts may be too low. */
  exact: boolean;
}

/** What a change does to a logged flow. `opens` and `mayOpen` are of drops. */
export type Fate = "closes" | "mayClose" | "redirects" | "opens" | "mayOpen";

/** Why a change may close more of what is in use than the log shows. */
export type BlindSpot =
  | { kind: "unlogged"; rules: string[] }
  | { kind: "disagrees" }
  | { kind: "none-allowed" }
  | { kind: "part-logged"; days: number }
  | { kind: "not-placed"; count: number };

/** Its own counts are of what closes. */
export interface Replayed extends FlowGroup, Record<Exclude<Fate, "closes">, FlowGroup> {
  blindSpots: BlindSpot[];
}

const NO_FLOWS: FlowGroup = { flows: 0, connections: 0, last: null, examples: [], exact: true };

/** For a change that is proved to leave every logged flow alone. */
export const NOTHING_REPLAYED: Replayed = {
  ...NO_FLOWS,
  mayClose: NO_FLOWS,
  redirects: NO_FLOWS,
  opens: NO_FLOWS,
  mayOpen: NO_FLOWS,
  blindSpots: [],
};
