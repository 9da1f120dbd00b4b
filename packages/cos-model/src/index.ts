export { type Change, compareConfigurations, type PropertyChange } from "./compare/changes.ts";
export { describeChange, labelOf } from "./compare/describe.ts";
export { exportScript } from "./export.ts";
export { type ReadOptions, readConfiguration } from "./read/read.ts";
export { type ConfigObject, type Configuration, ModelError, type SaveStamps, Secret, type Value } from "./tree.ts";
