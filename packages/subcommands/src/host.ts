import type { Readable } from "node:stream";
import type { Actor, Fleet, NamedFirewall, Report } from "@pi-clavister/cos-client/core";
import type { Invocation } from "./definition.ts";
import type { NextSteps } from "./next-step.ts";
import type { Failure } from "./result.ts";

export type Label = Pick<NamedFirewall, "name" | "oneOfSeveral">;

/** Where one firewall's result goes. */
export interface Sink {
  /** Called for each part of the result as it is known. */
  write(report: Report): void;
  /** What is shown before a question, or in place of one. */
  notice(text: string): void;
  /** Replaces the last progress. */
  progress(text: string): void;
  /** Called once, with the JSON result. */
  end(json: Record<string, unknown>, failure?: Failure): void | Promise<void>;
}

/** What a front end supplies. */
export interface Host {
  actor: Actor;
  version: string;
  signal: AbortSignal;
  nextSteps: NextSteps;
  fleet(): Promise<Fleet>;
  open(label: Label): Sink;
  /** For work on many firewalls. */
  fleetView?: { progress(text: string): void; summary(text: string): void };
  /** Absent where nobody can be asked. */
  confirm?(details: string, question: string, yes: string, signal: AbortSignal): Promise<boolean>;
  /** Present where `--file -` can be read. */
  stdin?: Readable;
  /**
   * Present where output leaves as it is written. Resolves when the reader has taken it. Under `--json`, such a host
   * also takes a field as an async iterable of non-empty batches, and prints it as one list.
   */
  drain?(): Promise<void>;
  /** Present where a password can be typed unseen. */
  secrets?: {
    ask(title: string): Promise<string | undefined>;
    show(name: string, value: string): Promise<unknown>;
  };
  /** Present where standard input and output are free for a protocol. */
  serveMcp?(allowChanges: boolean): Promise<void>;
}

/** What a subcommand's work says about one firewall. */
export interface Output extends Pick<Sink, "notice" | "progress"> {
  /** The JSON result. It is kept if the work then fails, and is only ever printed. */
  readonly json: Record<string, unknown>;
  /** Sets how a fleet's summary counts this firewall, which is also the JSON result's `status`. */
  setStatus(status: string): void;
  /** Has a fleet's summary name this firewall with these words, although nothing has failed. */
  callAttention(why: string): void;
  write(report: Partial<Report>): void;
}

/** `found`: drift, or a check that failed. `declined`: the person said no. */
export type Verdict = "found" | "declined" | undefined;

export type Visit = (target: NamedFirewall, output: Output) => Promise<Verdict>;

/** Work that is done once, on no firewall. */
export interface Alone {
  alone(output: Output): Promise<Verdict>;
}

/** How the work ended on one firewall. */
export interface Ending {
  firewall: string;
  verdict?: Verdict;
  failure?: Failure;
  status?: string;
  attention?: string;
  /** The first line of its text. */
  headline?: string;
  /** It had a turn on the firewall, so its result says where an open activation stands. */
  wasVisited: boolean;
}

export interface FleetTools {
  /** Gives one firewall its result. */
  report(target: NamedFirewall, work: (output: Output) => Promise<Verdict>): Promise<Ending>;
  /** For the progress: its own work is over, and its result waits for the others. */
  countAsDone(target: NamedFirewall): void;
  /** Visits firewalls side by side, with progress. */
  visitAll(targets: NamedFirewall[], visit: (target: NamedFirewall) => Promise<void>): Promise<void>;
}

/** Work that orders the firewalls of `--all` or `--tag` itself. */
export interface Together {
  together(targets: NamedFirewall[], tools: FleetTools): Promise<void>;
}

/** For work that covers every firewall unless `--firewall` or `--tag` says otherwise. */
export async function chosenOf(fleet: Fleet, { firewall, tag }: Invocation["options"]): Promise<NamedFirewall[]> {
  return firewall === undefined ? fleet.all(tag) : [await fleet.get(firewall)];
}

export function runOnFleet(job: Visit | Together, targets: NamedFirewall[], tools: FleetTools): Promise<void> {
  if (typeof job !== "function") return job.together(targets, tools);
  return tools.visitAll(targets, async (target) => void (await tools.report(target, (output) => job(target, output))));
}

/** Gives one firewall its result. A bare label stands for a file. */
export type Reporter = (target: Label | NamedFirewall, work: (output: Output) => Promise<Verdict>) => Promise<Ending>;

/** Work on the firewalls that the operands name. */
export interface OnOperands {
  onOperands(report: Reporter): Promise<void>;
}

export type Job = Visit | Alone | Together | OnOperands | undefined;

/** Checks the arguments and reads the files that they name, once. It returns what is left to do. */
export type Work = (invocation: Invocation, host: Host) => Job | Promise<Job>;
