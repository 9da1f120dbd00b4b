import { join } from "node:path";
import { pathToFileURL } from "node:url";

const library = pathToFileURL(join(import.meta.dirname, "../src/index.ts"));

/** Node's arguments to run `body` with the library as `config`, and print what it returns or throws as JSON. */
export function nodeArguments(body) {
  const program = `
    import { enableCompileCache, flushCompileCache } from "node:module";
    enableCompileCache(${JSON.stringify(process.env.NODE_COMPILE_CACHE)});
    const config = await import("${library}");
    // Now, because many of these programs end by a kill.
    flushCompileCache();
    const { env } = process;
    const outcome = await (async () => { ${body} })().catch(({ code, message }) => ({ code, message }));
    console.log(JSON.stringify(outcome));`;
  return ["--input-type=module", "-e", program];
}
