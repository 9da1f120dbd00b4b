export type { Period } from "./days.ts";
export type { LoggedFlow } from "./flow.ts";
export { firstTimeIn, LARGEST_PIECE, LogReader, type Unread } from "./reader.ts";
export { Tally, type TallyOptions } from "./tally.ts";
