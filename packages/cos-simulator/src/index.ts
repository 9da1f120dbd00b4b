export type { Condition } from "./condition.ts";
export { DEMO_CONFIGURATION } from "./demo-configuration.ts";
export { largeConfiguration } from "./large-configuration.ts";
export type { Account, Clock, Session, SimulatorOptions } from "./options.ts";
export { type PairOptions, type SimulatedPair, startPair } from "./pair.ts";
export { QUIRKS, type Quirks } from "./quirks.ts";
export { type Simulator, type SubmittedLine, startSimulator } from "./simulator.ts";
export type { SendOptions, SentPacket } from "./traffic/syslog.ts";
export { createTrafficSource } from "./traffic-source.ts";
