export { secretsIn, setsPlaceholder } from "./commands.ts";
export { KnownSecrets } from "./known-values.ts";
export { tableLeftOpen } from "./left-open.ts";
export { isSecretName } from "./names.ts";
export { isWithinTypos } from "./near-misses.ts";
export { isNoteName, maskNotes } from "./notes.ts";
export { redact } from "./redact.ts";
export { StreamMasker } from "./stream-masker.ts";
export { REDACTED } from "./text.ts";
