import { isIP } from "node:net";
import { timeOf } from "../clock.ts";
import type { Condition } from "../condition.ts";
import { resolve } from "../configuration.ts";
import type { ConfigObject } from "../tree.ts";
import { INTERFACE_TYPES } from "../types/common.ts";
import { forward, type Outcome } from "./forwarding.ts";
import { withLeases } from "./leases.ts";
import { logLines } from "./log.ts";
import type { Packet } from "./matching.ts";

/** TCP from port 41207 to port 80 by default. ICMP is an echo request. */
export type SentPacket = Pick<Packet, "sourceInterface" | "sourceIp" | "destinationIp"> &
  Partial<Pick<Packet, "protocol" | "sourcePort" | "destinationPort">>;

export interface SendOptions {
  /** Stamps the lines in UTC, and is what schedules go by, in the device's zone. The device's clock by default. */
  time?: Date | number | string;
  /** How long a connection stays open. 0 by default. */
  seconds?: number;
}

/** Collects what a firewall logs. */
export class Syslog {
  readonly lines: string[] = [];
  readonly listeners: ((line: string) => void)[] = [];
  readonly #record: boolean;
  readonly #condition: Condition;
  readonly #leased = new WeakMap<ConfigObject, ConfigObject>();

  constructor(record: boolean, condition: Condition) {
    this.#condition = condition;
    this.#record = record;
  }

  /** Takes a packet through a configuration, and logs it. */
  send(running: ConfigObject, sent: SentPacket, { time, seconds }: SendOptions = {}): string[] {
    const root = this.#leased.get(running) ?? withLeases(running);
    this.#leased.set(running, root);
    const { protocol = "TCP", sourcePort = 41_207, destinationPort = 80 } = sent;
    const packet = { ...sent, protocol, sourcePort, destinationPort, time: new Date(time ?? timeOf(this.#condition)) };
    check(root, packet);
    return this.log(packet, forward(root, packet), seconds);
  }

  log(packet: Packet, outcome: Outcome, seconds = 0): string[] {
    const lines = logLines(packet, outcome, packet.time ?? new Date(timeOf(this.#condition)), seconds);
    if (this.#record) this.lines.push(...lines);
    for (const line of lines) for (const listener of this.listeners) listener(line);
    return lines;
  }
}

/** A mistyped packet would be logged as spoofed, and a test would pass for the wrong reason. */
function check(root: ConfigObject, { sourceInterface, sourceIp, destinationIp, time }: Packet): void {
  if (sourceInterface !== "core" && resolve(root, INTERFACE_TYPES, sourceInterface)?.disabled !== false) {
    throw new Error(`No interface "${sourceInterface}" is running. Name an enabled one.`);
  }
  if (!isIP(sourceIp) || isIP(sourceIp) !== isIP(destinationIp)) {
    throw new Error(`Cannot send between "${sourceIp}" and "${destinationIp}". Give two addresses of one IP version.`);
  }
  if (time && Number.isNaN(time.getTime()))
    throw new Error("Cannot read the time. Give one like 2026-01-08T12:00:00Z.");
}
