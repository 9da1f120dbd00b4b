export { type CappedOutput, capOutput, OutputCollector, type OutputLimits } from "./capped-output.ts";
export { SpillFile } from "./spill-file.ts";
export { writePrivateFile, writePrivateFolder } from "./write.ts";
