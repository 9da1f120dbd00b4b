import { ConfigError, loadSettings, type Settings } from "@pi-clavister/config";

export type Account = Pick<Settings, "host" | "port" | "username">;

/** The settings at `path`, if there are any. Throws if they are invalid, for they are never replaced or deleted. */
export async function findSavedLogin(path: string): Promise<Settings | undefined> {
  try {
    return await loadSettings(path);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    if (error.code === "no-config") return undefined;
    throw new ConfigError(
      error.code,
      `${error.message}\nThe file was left as it is. Repair it or move it aside first.`,
    );
  }
}
