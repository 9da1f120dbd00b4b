export type ConfigErrorCode =
  "no-config" | "bad-config" | "no-credential" | "bad-name" | "bad-input" | "save-failed" | "key-store";

/** A fault that the user can fix. The message says how, and never holds a secret. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
  readonly code: ConfigErrorCode;

  constructor(code: ConfigErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
