import { type Invocation, UsageError } from "../definition.ts";
import type { Host } from "../host.ts";

/** The host's way to ask, or undefined under `--yes`. It fails before anything is sent if nobody can be asked. */
export function askerFor({ name, options }: Invocation, host: Host): Host["confirm"] {
  if (options.yes !== undefined) return undefined;
  if (host.confirm) return host.confirm;
  throw new UsageError(`${name} asks first, and there is no terminal. Add --yes, as in "${name} --yes".`);
}
