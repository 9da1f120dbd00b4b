import { randomUUID } from "node:crypto";
import { FirewallError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import type { CommandRequest } from "../plan.ts";
import type { CommandResult } from "../report.ts";
import { type Baseline, propertyIn, readBaseline } from "./evidence.ts";
import type { Activation } from "./records.ts";
import { defaultHoldMs } from "./schedule.ts";

const TIMEOUT_OBJECT = "RemoteMgmtSettings";
/** An explicit wait must leave this share of the window for the login and the commit. */
const LEAST_RESERVE = 0.1;

/** The time from `activate` to the rollback: the firewall's own where it shows it, else the setting. */
async function readWindowMs(operation: Operation, { pending = [] }: Baseline): Promise<number> {
  const { validationTimeoutMs } = operation.settings;
  const seconds = Number(
    propertyIn(await operation.read({ command: `show Settings ${TIMEOUT_OBJECT}` }), "NetconBiDirTimeout"),
  );
  if (!seconds) return validationTimeoutMs;
  // The value shown may itself be a pending edit, which may not govern this activation.
  const isEdited = pending.some((row) => row.includes(TIMEOUT_OBJECT));
  return isEdited ? Math.min(seconds * 1000, validationTimeoutMs) : seconds * 1000;
}

/** Whether `activate` was written and the firewall went silent or hung up, which is normal while it reconfigures. */
export function isSilentActivation(error: unknown): error is FirewallError {
  return (
    error instanceof FirewallError &&
    error.outcome === "outcome unknown" &&
    ["link-lost", "timeout"].includes(error.code)
  );
}

/** Records what is pending and when it will be rolled back, then sends `activate`. `inspect` may throw to stop it. */
export async function activate(
  operation: Operation,
  request: CommandRequest,
  inspect?: (baseline: Baseline) => void,
): Promise<CommandResult> {
  const { settings, link } = operation;
  const { baseline, windowMs } = await prepare(operation, request);
  inspect?.(baseline);

  const earlier = link.activations.find(settings);
  const activatedAt = Date.now();
  const rollbackAt = activatedAt + windowMs;
  const activation: Activation = { id: randomUUID(), activatedAt, rollbackAt, loginMs: link.loginMs, baseline };
  const unsaved = await link.activations.save(settings, activation);
  // New rules can cut the link in silence, and waiting for the prompt must not use up the time for the commit.
  const timeoutMs = request.timeoutMs ?? Math.ceil(defaultHoldMs(windowMs, link.loginMs + baseline.checkMs));
  try {
    const result = await operation.runInPlace(request.command, timeoutMs);
    if (!unsaved) return result;
    const note = `This activation could not be recorded (${unsaved.message}), so commit it from this process. Set CLAVISTER_STATE_DIR to a folder that you can write.`;
    return { ...result, notes: [...result.notes, note] };
  } catch (error) {
    if (error instanceof FirewallError && error.outcome !== "outcome unknown") {
      link.activations.end(settings, activation);
      if (earlier) await link.activations.save(settings, earlier);
    }
    throw error;
  }
}

async function prepare(
  operation: Operation,
  { context }: CommandRequest,
): Promise<{ baseline: Baseline; windowMs: number }> {
  const { path, reconfigureWaitMs = 0 } = operation.settings;
  try {
    // The login comes first, so that it does not count as the list's time.
    await operation.enter();
    const baseline = await readBaseline(operation);
    const windowMs = await readWindowMs(operation, baseline);
    if (reconfigureWaitMs >= windowMs * (1 - LEAST_RESERVE)) {
      const reason = `reconfigureWaitMs in ${path} leaves no time to log in and commit. Keep it under nine tenths of the firewall's ${windowMs / 1000} s.`;
      throw new FirewallError("not sent", "bad-config", reason);
    }
    if (context) await operation.enter(context);
    return { baseline, windowMs };
  } catch (error) {
    if (!(error instanceof FirewallError) || error.outcome === "not sent") throw error;
    const reason = "The read of what is pending did not end, so nothing was activated. Try again.";
    throw new FirewallError("not sent", error.code, reason, error.report);
  }
}
