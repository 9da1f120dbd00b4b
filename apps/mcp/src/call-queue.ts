import { type CallPlace, type CallRecord, type Fleet, targetsOf, type WrittenCall } from "@pi-clavister/subcommands";
import pLimit, { type LimitFunction } from "p-limit";

/** Runs calls in the order in which they came on each firewall. Different firewalls work side by side. */
export class CallQueue {
  readonly #fleet: Fleet;
  /** Finding a call's firewalls reads the disk, and must not let a later call overtake it. */
  readonly #entrance = pLimit(1);
  readonly #lanes = new Map<string, LimitFunction>();
  readonly #records: CallRecord[] = [];
  readonly #unfinished = new Set<WrittenCall>();

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  async run<Result>(
    call: WrittenCall | { args: string[] },
    work: (place: CallPlace) => Promise<Result>,
  ): Promise<Result> {
    const written: WrittenCall = "args" in call ? {} : { ...call };
    const place: CallPlace = {
      records: this.#records,
      // MCP has no batches. Each result is sent as its call ends, so the client has all that are on record.
      received: this.#records.length,
      requestedAt: performance.now(),
      unfinished: () => [...this.#unfinished].filter((other) => other !== written),
    };
    const ended = Promise.withResolvers<void>();
    this.#unfinished.add(written);
    try {
      const turns = await this.#entrance(async () =>
        (await targetsOf(call, this.#fleet)).map((firewall) => this.#takeTurn(firewall, ended.promise)),
      );
      await Promise.all(turns);
      return await work(place);
    } catch (error) {
      if (!("args" in call)) this.#records.push({ ...written, kind: "failed" });
      throw error;
    } finally {
      this.#unfinished.delete(written);
      ended.resolve();
    }
  }

  /** Resolves when the firewall is free, and holds it until `ended`. */
  #takeTurn(firewall: string, ended: Promise<void>): Promise<void> {
    const lane = this.#lanes.get(firewall) ?? pLimit(1);
    this.#lanes.set(firewall, lane);
    return new Promise((start) => {
      void lane(() => {
        start();
        return ended;
      });
    });
  }
}
