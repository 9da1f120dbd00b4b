import { userInfo } from "node:os";
import { type Actor, isModel } from "../safety/actor.ts";
import { Fault } from "../safety/fault.ts";
import { redactText } from "../safety/secrets.ts";

const MAX_MESSAGE_LENGTH = 500;

export function authorOf(actor: Actor): string {
  if (isModel(actor)) return actor;
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user who has no name.
    return `user ${process.getuid?.()}`;
  }
}

export function refuseBadMessage(message = ""): void {
  if ([...message].length <= MAX_MESSAGE_LENGTH && !/[\p{Cc}\p{Zl}\p{Zp}]/u.test(message)) return;
  const reason = `A message is one line of at most ${MAX_MESSAGE_LENGTH} characters, without control characters. Shorten it.`;
  throw new Fault("not sent", "bad-command", reason);
}

/** A message as it is stored. */
export function storable(message: string | undefined): string | undefined {
  return redactText(message ?? "").trim() || undefined;
}
