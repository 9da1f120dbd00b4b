import { join } from "node:path";
import { pathToFileURL } from "node:url";

const library = pathToFileURL(join(import.meta.dirname, "../src/index.ts"));

/** Node's arguments to run `body` with the library as `config`, and print what it returns or throws as JSON. */
export function nodeArguments(body) {
  const program = `
    import * as config from "${library}";
    const { env } = process;
    const outcome = await (async () => { ${body} })().catch(({ code, message }) => ({ code, message }));
    console.log(JSON.stringify(outcome));`;
  return ["--input-type=module", "-e", program];
}
