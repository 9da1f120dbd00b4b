export { secretsIn, setsPlaceholder } from "./commands.ts";
export { redact } from "./redact.ts";
export { REDACTED } from "./text.ts";
