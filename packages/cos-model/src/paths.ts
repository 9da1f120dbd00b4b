// An entry point for callers that need an object's path without loading the analysis.
export { holderOf } from "./schema/schema.ts";
export { formatPath, identityOf, lastStep, type ObjectPath, type PathStep, pathStep } from "./tree/path.ts";
