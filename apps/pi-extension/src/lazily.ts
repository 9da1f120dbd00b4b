import { resolve } from "node:path";

function explain(error: NodeJS.ErrnoException): never {
  if (!error.code?.endsWith("MODULE_NOT_FOUND")) throw error;
  const clone = resolve(import.meta.dirname, "../../..");
  throw new Error(`pi-clavister's dependencies are not installed. Run "npm start" once in ${clone}, then restart Pi.`, {
    cause: error,
  });
}

/** Loads on first use and keeps the result. Even a repeated `import()` costs milliseconds under Pi's loader. */
export function lazily<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loading: Promise<Value> | undefined;
  return (): Promise<Value> => {
    loading ??= load().catch(explain);
    return loading;
  };
}
