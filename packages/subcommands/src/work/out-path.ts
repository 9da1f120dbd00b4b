import { stat } from "node:fs/promises";
import { resolvePath } from "@pi-clavister/config";
import { type Invocation, UsageError } from "../definition.ts";

/** Where `--out` points, unless that would replace a folder or one of the inputs. */
export async function outPathOf(out: string, { from, log, expect }: Invocation["options"]): Promise<string> {
  const path = resolvePath(".", out);
  const inputs = [from, expect, ...(log?.split("\n") ?? [])].flatMap((input) => (input ? resolvePath(".", input) : []));
  const [own, ...others] = await Promise.all([path, ...inputs].map((each) => stat(each).catch(() => undefined)));
  if (own && !own.isFile()) throw new UsageError("--out takes the name of a file, and not of a folder.");
  if (own && others.some((other) => other?.ino === own.ino && other.dev === own.dev))
    throw new UsageError("--out names a file that the result is made from. Give another name.");
  return path;
}
