import { randomUUID } from "node:crypto";
import { link, rename, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { removeWhenFree, whenFree, writePrivateFile, writePrivateFolder } from "@pi-clavister/private-files";
import { ConfigError, messageOf } from "../errors.ts";
import { readTextFile } from "../files/read-file.ts";
import { parseSettings } from "../settings/settings.ts";
import { type ChangedFirewall, editedText } from "./changes.ts";
import type { ImportedFirewall } from "./row.ts";

/** Resolves with the paths that stay. */
async function removeAll(paths: string[]): Promise<string[]> {
  const removals = await Promise.allSettled(paths.map((path) => removeWhenFree(path, { recursive: true })));
  return paths.filter((_, at) => removals[at]?.status === "rejected");
}

/** Resolves with the paths that stay changed. */
async function restoreAll(edited: ChangedFirewall[]): Promise<string[]> {
  const writes = await Promise.allSettled(edited.map(({ path, savedText }) => writePrivateFile(path, savedText)));
  return edited.flatMap(({ path }, at) => (writes[at]?.status === "rejected" ? path : []));
}

/** Creates and edits all the settings files or none. Each firewall needs a pinned key by now. */
export async function writeImport(firewalls: ImportedFirewall[], changed: ChangedFirewall[] = []): Promise<void> {
  const first = firewalls[0] ?? changed[0];
  if (!first) return;
  for (const firewall of changed) {
    const { path, savedText } = firewall;
    parseSettings(path, editedText(firewall));
    if ((await readTextFile(path, "save-failed")) === savedText) continue;
    throw new ConfigError("save-failed", `Nothing was imported. ${path} was changed meanwhile. Import again.`);
  }
  const files: Record<string, string> = {};
  for (const { path, settings } of firewalls) {
    const text = `${JSON.stringify(settings, null, 2)}\n`;
    parseSettings(path, text);
    files[basename(path)] = text;
  }
  const folder = dirname(first.path);
  const staging = join(folder, `.import-${randomUUID()}`);
  const created: string[] = [];
  const edited: ChangedFirewall[] = [];
  try {
    await writePrivateFolder(staging, files);
    for (const { path } of firewalls) {
      const staged = join(staging, basename(path));
      // A link appears whole and, unlike a rename, fails if the name has been taken meanwhile.
      const isLinked = await link(staged, path).then(
        () => true,
        () => false,
      );
      // FAT and some network shares have no links. There an empty file takes the name first, and fails in the same way.
      if (!isLinked) await writeFile(path, "", { flag: "wx", mode: 0o600 });
      created.push(path);
      if (!isLinked) await whenFree(() => rename(staged, path));
    }
    for (const firewall of changed) {
      await writePrivateFile(firewall.path, editedText(firewall));
      edited.push(firewall);
    }
  } catch (error) {
    const left = [...(await removeAll(created)), ...(await restoreAll(edited))];
    const state = left.length > 0 ? `The import failed, and left ${left.join(", ")}` : "Nothing was imported";
    const fix = "Check the free space and permissions, and import again";
    throw new ConfigError("save-failed", `${state}. Cannot write to ${folder}: ${messageOf(error)}. ${fix}.`);
  } finally {
    await removeAll([staging]);
  }
}
