import { readFile, stat } from "node:fs/promises";
import { ConfigError, type ConfigErrorCode, messageOf, systemCode } from "../errors.ts";
import { decodeText } from "./decode.ts";

const MAX_FILE_KIB = 64;

/** Reads a settings, password or key file. Resolves undefined if there is none. */
export async function readSmallFile(path: string, code: ConfigErrorCode): Promise<Buffer | undefined> {
  try {
    const status = await stat(path);
    if (!status.isFile()) throw new Error("it is not a regular file");
    if (status.size > MAX_FILE_KIB * 1024) throw new Error(`it is larger than ${MAX_FILE_KIB} KiB`);
    return await readFile(path);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw new ConfigError(code, `Cannot read ${path} (${messageOf(error)}). Check the path and its permissions.`);
  }
}

/** As `readSmallFile`, decoded as UTF-8 without its BOM. */
export async function readTextFile(path: string, code: ConfigErrorCode): Promise<string | undefined> {
  const bytes = await readSmallFile(path, code);
  try {
    return bytes && decodeText(bytes);
  } catch (error) {
    throw new ConfigError(code, `Cannot read ${path}: ${messageOf(error)}.`);
  }
}
