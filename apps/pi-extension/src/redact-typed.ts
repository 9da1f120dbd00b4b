import { redact } from "@pi-clavister/redaction";
import type { Session } from "./session.ts";

/** For showing a command. Once its firewall has logged in, the login secret is masked too. */
export function redactTyped(session: Session, text: string, firewallName: string | undefined): string {
  return session.loadedFleet?.used.get(firewallName || "default")?.redact(text) ?? redact(text);
}
