import { temporaryDirectory } from "./temporary-directory.ts";

/** One compile cache for every Node that the run starts. It goes afterwards, since it fills with throw-away installs. */
export default function shareCompileCache(): () => void {
  const cache = temporaryDirectory();
  process.env.NODE_COMPILE_CACHE = cache.path;
  return () => cache[Symbol.dispose]();
}
