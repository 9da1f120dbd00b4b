import { propertiesOf } from "../../schema/schema.ts";
import { textOf } from "../../tree/properties.ts";
import { CERTIFICATE_NOTICE_MS, certificatesIn } from "../certificates.ts";
import type { Catalogue } from "../model/catalogue.ts";
import { hasEnded, momentOf, scheduleOf } from "../model/schedules.ts";
import { finding } from "./finding.ts";
import type { Finding } from "./kinds.ts";

export function findExpired(catalogue: Catalogue, now: Date | undefined): Finding[] {
  return now ? [...endingCertificates(catalogue, now), ...endedRules(catalogue, now)] : [];
}

function endingCertificates(catalogue: Catalogue, now: Date): Finding[] {
  return certificatesIn(catalogue).flatMap((certificate): Finding | [] => {
    if (certificate.state !== "read") return [];
    const { state, ends, ...located } = certificate;
    if (ends.getTime() - now.getTime() > CERTIFICATE_NOTICE_MS) return [];
    const isOver = ends < now;
    return {
      kind: "expired",
      severity: isOver ? "high" : "medium",
      ...located,
      detail: `${isOver ? "Expired" : "Expires"} on ${ends.toISOString().slice(0, 10)}.`,
      fix: "Upload a renewed certificate, or delete it if nothing needs it.",
    };
  });
}

function endedRules(catalogue: Catalogue, now: Date): Finding[] {
  const moment = momentOf(now, false);
  return catalogue
    .enabled((type) => propertiesOf(type).has("Schedule"))
    .flatMap((entry) => {
      const schedule = scheduleOf(entry, catalogue);
      if (!schedule || !hasEnded(schedule, moment)) return [];
      const day = schedule.ends[1].slice(0, 10);
      return finding("expired", entry, `Its schedule ${textOf(entry.object, "Schedule")} ended on ${day}`);
    });
}

export function findUnreadableCertificates(catalogue: Catalogue): Finding[] {
  return certificatesIn(catalogue).flatMap(({ state, ...located }): Finding | [] =>
    state === "unreadable"
      ? {
          kind: "undecided",
          severity: "low",
          ...located,
          detail: "Its data cannot be read, so its end date is not known.",
          fix: "Look up its end date on the firewall.",
        }
      : [],
  );
}
