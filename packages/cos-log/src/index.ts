export type { LoggedFlow } from "./flow.ts";
export { LARGEST_PIECE, LogReader, type Unread } from "./reader.ts";
export { type Period, Tally, type TallyOptions } from "./tally.ts";
