import { spawnSync } from "node:child_process";

/** Debian's own interpreter, which is the one that sees Debian's packages. */
export const PYTHON = "/usr/bin/python3";

/** Says so if the peer must be left out. */
export function hasPythonModule(name: string): boolean {
  const isThere = spawnSync(PYTHON, ["-c", `import ${name}`]).status === 0;
  if (!isThere) console.error(`Leaving out ${name}: install Debian's python3-${name}.`);
  return isThere;
}
