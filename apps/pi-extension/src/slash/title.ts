import { type Invocation, offered } from "@pi-clavister/subcommands/front";
import { printable } from "../printable.ts";
import { redactTyped } from "../redact-typed.ts";
import type { Session } from "../session.ts";
import { MENU } from "./menu.ts";

/** What was not understood is not repeated: it could be a password typed in the wrong place. */
export function titleOf(session: Session, { name, operands, options }: Invocation, failed: boolean): string {
  const shown = Object.entries(options).flatMap(([option, value = ""]) => {
    if (option === "firewall" && !session.knownNames.includes(value)) return [];
    return `--${option} ${value.includes(" ") ? `"${value}"` : value}`.trimEnd();
  });
  const words = [name, ...shown, ...(failed && !offered(MENU).get(name)?.operands?.restOfLine ? [] : operands)];
  return printable(redactTyped(session, MENU.prefix + words.join(" "), options.firewall)).trimEnd();
}
