/** How the running device is doing, apart from its configuration. A test may change it at any time. */
export interface Condition {
  /** How far its clock is ahead of the real time. `time -sync` sets it to 0. */
  clockOffsetMs: number;
  /** Stops its clock at this time, in milliseconds since the epoch. */
  clockStandsAt: number | undefined;
  /** It stands still, so that tests can compare output across runs. `shutdown` sets it to 0. */
  uptimeSeconds: number;
  cpuPercent: number;
  /** Out of 256,000. */
  connections: number;
  firmware: string;
  licenceEnds: string;
  licenceState: "Running normally" | "Demo mode" | "Local lockdown mode" | "Reduced functionality mode";
}

export const GOOD_CONDITION: Readonly<Condition> = {
  clockOffsetMs: 0,
  clockStandsAt: undefined,
  uptimeSeconds: 274_542,
  cpuPercent: 2,
  connections: 8,
  firmware: "15.00.00.00-00000",
  licenceEnds: "2099-12-31",
  licenceState: "Running normally",
};
