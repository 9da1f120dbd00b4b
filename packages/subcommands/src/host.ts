import type { Readable } from "node:stream";
import type { Actor, Fleet, NamedFirewall, Report } from "@pi-clavister/cos-client";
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
  /** Absent where nobody can be asked. */
  confirm?(details: string, question: string, yes: string, signal: AbortSignal): Promise<boolean>;
  /** Present where `--file -` can be read. */
  stdin?: Readable;
  /** Present where a password can be typed unseen. */
  secrets?: {
    ask(title: string): Promise<string | undefined>;
    show(name: string, value: string): Promise<unknown>;
  };
  editLogin?(action: "logins" | "forget", firewall: string | undefined): Promise<void>;
}

/** What a subcommand's work says about one firewall. */
export interface Output extends Pick<Sink, "notice" | "progress"> {
  /** The JSON result. It is kept if the work then fails. */
  readonly json: Record<string, unknown>;
  write(report: Partial<Report>): void;
}

/** `found`: drift, or a check that failed. `declined`: the person said no. */
export type Verdict = "found" | "declined" | undefined;

export type Visit = (target: NamedFirewall, output: Output) => Promise<Verdict>;

/** Work that is done once, on no firewall. */
export interface Alone {
  alone(output: Output): Promise<Verdict>;
}

export type Job = Visit | Alone | undefined;

/** Checks the arguments and reads the files that they name, once. It returns what is left to do. */
export type Work = (invocation: Invocation, host: Host) => Job | Promise<Job>;
