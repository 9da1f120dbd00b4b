export { secretsIn, setsPlaceholder } from "./commands.ts";
export { redact } from "./redact.ts";
export { StreamMasker } from "./stream-masker.ts";
export { REDACTED } from "./text.ts";
