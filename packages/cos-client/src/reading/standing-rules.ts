import { readFile, stat } from "node:fs/promises";
import { decodeText, type Settings } from "@pi-clavister/config";
import { type ExpectedFlow, parseFlows } from "@pi-clavister/cos-model";
import { findRulesFiles, unchecked } from "../safety/rules-files.ts";

async function readRulesFile(path: string): Promise<ExpectedFlow[]> {
  try {
    // Reading a pipe would never end.
    if (!(await stat(path)).isFile()) throw new Error("it is not a regular file");
    return parseFlows(decodeText(await readFile(path)), { standing: true });
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    const cause = syscall ? message.split(",")[0] : message.replace(/\.$/, "");
    throw unchecked(`${path}: ${cause}. A person must correct that file, or the setting "expect".`);
  }
}

/** The standing rules as they are on the disk now, with those of the HA peer whose settings are at `peerPath`. */
export async function readStandingRules(
  settings: Settings | undefined,
  peerPath?: string,
): Promise<ExpectedFlow[] | undefined> {
  const files = settings ? await findRulesFiles(settings, peerPath) : [];
  return files.length > 0 ? (await Promise.all(files.map(readRulesFile))).flat() : undefined;
}
