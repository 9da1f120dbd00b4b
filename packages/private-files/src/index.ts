export { type CappedOutput, capOutput, OutputCollector, type OutputLimits } from "./capped-output.ts";
export { isAbandoned, ownerTag } from "./owner.ts";
export { SpillFile } from "./spill-file.ts";
export { removeWhenFree, whenFree, whenFreeSync } from "./when-free.ts";
export { type LinkedFile, removeAbandonedWrites, writePrivateFile, writePrivateFolder } from "./write.ts";
