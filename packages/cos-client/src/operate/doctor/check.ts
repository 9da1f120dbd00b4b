import type { Fault } from "../../safety/fault.ts";

export interface Check {
  name: string;
  /** `noted` describes the firmware to the maintainers, and is neither good nor bad. */
  status: "ok" | "warning" | "failed" | "skipped" | "noted";
  /** For the administrator. It may name the host, the user and the device. */
  detail: string;
  /** The same finding without anything that identifies the firewall. */
  shareable: string;
}

export type Finding = Pick<Check, "detail"> & Partial<Check> & { fault?: Fault };

/** How much help is read. Each topic takes a quarter of a second, since help may quote a prompt. */
export type Survey = "usual" | "thorough";
