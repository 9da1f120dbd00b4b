import type { Ending } from "@pi-clavister/subcommands";

export const EXIT = {
  ok: 0,
  found: 1,
  usage: 2,
  "not sent": 3,
  rejected: 4,
  "outcome unknown": 5,
  "not committed": 6,
  internal: 70,
} as const;

export const EXIT_CODE_HELP = `
Exit codes (with --all, the highest):
  0   done
  1   drift, findings, a flow that was not as expected, a failed doctor check, or ill health
  2   wrong arguments, or an unreadable script or log
  3   not sent: the failing command never left
  4   rejected: the firewall answered with an error
  5   outcome unknown: the command was written and may have run
  6   a commit was withheld, refused or too late: expect a rollback
  70  a fault in this program, or its output could not be written`;

export function exitCodeFor({ verdict, failure }: Ending): number {
  if (failure?.code === "bad-log") return EXIT.usage;
  if (failure) return EXIT[failure.code === "not-committed" ? "not committed" : failure.outcome];
  return verdict ? EXIT[verdict === "found" ? "found" : "not sent"] : EXIT.ok;
}

export function raiseExitCode(code: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), code);
}
