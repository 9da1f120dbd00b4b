import {
  describeInvalidValue,
  describeObstacle,
  formatPath,
  formatStep,
  type HiddenValue,
  lastStep,
  type ObjectPath,
  type PlanBlocker,
  type UndoneWork,
} from "@pi-clavister/cos-model";
import { describeStandingBlocker, type StandingBlocker } from "../commit/standing-wording.ts";
import { formatRow } from "../reading/pending/rows.ts";
import type { ErrorCode, ErrorDetails } from "../safety/errors.ts";
import { Fault } from "../safety/fault.ts";

const LINES_SHOWN = 20;

/** What a person who reads the plan can accept, and `--yes` cannot. */
type Question =
  | { kind: "by-number"; lines: { line: number; path: ObjectPath }[] }
  | { kind: "key-in-use"; name: string; holders: string[] }
  | { kind: "partial"; cannotRebuild: string[] }
  | { kind: "deleted-before"; backup: string }
  | { kind: "further-back" }
  | { kind: "question"; text: string }
  | Extract<PlanBlocker, { kind: "dead-rules" | "narrows-names" }>;

/** Why a plan will not be carried out. */
export type Blocker =
  | PlanBlocker
  | Question
  | StandingBlocker
  | { kind: "activation-open"; secondsLeft?: number }
  | { kind: "pending"; firewall: string; rows?: string[] }
  | { kind: "leftovers"; rows: string[] }
  | { kind: "nodes-differ"; paths: ObjectPath[] }
  | { kind: "ran-before"; backup: string }
  | { kind: "two-keys"; name: string }
  | { kind: "later-work"; since: string; undone: UndoneWork[] }
  | { kind: "no-base" }
  | { kind: "hidden-values"; values: HiddenValue[] }
  /** The HA peer is not ready, or a command could not be sent. */
  | { kind: "failure"; code: ErrorCode; reason: string; output: string; details: ErrorDetails };

const QUESTIONS: Blocker["kind"][] = [
  "by-number",
  "key-in-use",
  "partial",
  "deleted-before",
  "further-back",
  "question",
  "dead-rules",
  "narrows-names",
] satisfies Question["kind"][];

const HIDDEN_VALUES: Record<HiddenValue["why"], string> = {
  new: "is new, so [REDACTED] has nothing to keep. Give the value, and for a secret a reference such as {{random:NAME}}",
  edited:
    "was edited so that its hidden parts cannot be put back and stay hidden. Undo the edit, or write it without [REDACTED]",
  literal: "is a secret in plain text. Write {{env:NAME}}, {{secret:NAME}} or {{random:NAME}}",
};

export function isQuestion({ kind }: Blocker): boolean {
  return QUESTIONS.includes(kind);
}

export function toBlocker({ code, reason, output, details }: Fault): Blocker {
  return { kind: "failure", code, reason, output, details };
}

/** `fix` says how to get past a question without being asked. */
export function describeBlocker(blocker: Blocker): { code: ErrorCode; reason: string; lines?: string[]; fix?: string } {
  const code = "plan-refused";
  switch (blocker.kind) {
    case "invalid-values":
      return { code, reason: "Some values are not allowed.", lines: blocker.values.map(describeInvalidValue) };
    case "unexpected-flows": {
      const lines = blocker.misses.map(
        ({ line, flow, expected, verdict, reason }) =>
          `Line ${line}: ${flow}: expected ${expected}, got ${verdict}. ${reason}`,
      );
      return { code, reason: "Flows would not be as expected.", lines };
    }
    case "standing-rules":
    case "narrows-names":
    case "unknown-types":
      return describeStandingBlocker(blocker);
    case "broken-references": {
      const lines = blocker.findings.map(({ path, detail }) => `${formatPath(path)}: ${detail}`);
      return { code: "config-errors", reason: "The change would break references.", lines };
    }
    case "cannot-write":
      return { code, reason: "The CLI cannot do all of it.", lines: blocker.obstacles.map(describeObstacle) };
    case "by-number": {
      const lines = blocker.lines.map(
        ({ line, path }) =>
          `Line ${line} means ${formatPath(path)}. Write ${formatStep(lastStep(path))}, or the name alone.`,
      );
      return {
        code,
        reason: "The script gives a named rule by its number alone, and numbers shift.",
        lines,
        fix: "Give the name",
      };
    }
    case "key-in-use": {
      const reason = `The key ${blocker.name} is on ${blocker.holders.join(", ")}, and is only for the firewalls of its first run and one far end.`;
      return { code: "key-in-use", reason, fix: "Use another name" };
    }
    case "dead-rules":
      return {
        code,
        reason: "It adds rules that can never match.",
        lines: blocker.paths.map(formatPath),
        fix: "Move, correct or disable them",
      };
    case "partial":
      return { code, reason: "It goes only a part of the way back.", lines: blocker.cannotRebuild };
    case "deleted-before":
      return {
        code,
        reason: `The deploy of ${blocker.backup} deleted by the same number, which now means another object.`,
        fix: "Leave that line out",
      };
    case "further-back":
      return {
        code,
        reason: "The last change is undone already, so this goes one step further back.",
        fix: "Name the backup",
      };
    case "question":
      return { code, reason: blocker.text };
    case "activation-open": {
      const reason = blocker.secondsLeft
        ? `An activation is open, and will roll back in about ${blocker.secondsLeft} s. Commit it, or wait.`
        : "The firewall runs a newer configuration than it has saved, so someone's activation is open. Wait for it to end. If none is open, send activate and commit once, with run.";
      return { code: "already-pending", reason };
    }
    case "pending": {
      const reason = blocker.rows
        ? `Changes are already pending on ${blocker.firewall}. Apply or reject them first.`
        : "The pending list could not be understood. Use run and apply instead.";
      return { code: "already-pending", reason, lines: blocker.rows?.map(formatRow) };
    }
    case "leftovers": {
      const reason =
        "A run that was killed left these changes pending. Run this again on a terminal and agree to remove them, or reject them yourself.";
      return { code: "already-pending", reason, lines: blocker.rows.map(formatRow) };
    }
    case "nodes-differ":
      return {
        code,
        reason: "The two nodes differ in these objects. Synchronise them first.",
        lines: blocker.paths.map(formatPath),
      };
    case "ran-before":
      return {
        code,
        reason: `This script was started at ${blocker.backup}, and a second run would change more: it goes by number, or adds or moves again. Check the objects, and write a script for what is left.`,
      };
    case "two-keys":
      return {
        code,
        reason: `{{random:${blocker.name}}} would stand for two keys, since an add finds its object there with another. Use set to replace that one, or another name.`,
      };
    case "later-work":
      return {
        code,
        reason: `It would undo work that was done after ${blocker.since}. Export again, and repeat your edits there. To undo that work on purpose, take a backup and name it with --base.`,
        lines: blocker.undone.map(
          ({ path, kind, properties }) =>
            `${formatPath(path)} was ${kind}${properties.length > 0 ? `: ${properties.join(", ")}` : ""}`,
        ),
      };
    case "no-base":
      return {
        code,
        reason:
          "What the file was taken from is not known here, so your edits cannot be told from later work. Name it with --base: a backup, a version, or the export as it was before your edits. Or export again, and repeat them there.",
      };
    case "hidden-values":
      return {
        code: "placeholder",
        reason: "Some values of the file cannot be sent.",
        lines: blocker.values.map(
          ({ line, path, property, why }) => `Line ${line}: ${formatPath(path)}: ${property} ${HIDDEN_VALUES[why]}.`,
        ),
      };
    case "failure":
      return { code: blocker.code, reason: blocker.reason, lines: [blocker.output] };
  }
}

/** The failure for the first blocker that stands. `attended` means that a person reads the plan and answers. */
export function refusalFor(blockers: Blocker[], attended = false): Fault | undefined {
  const blocker = blockers.find((each) => !isQuestion(each)) ?? (attended ? undefined : blockers[0]);
  if (!blocker) return undefined;
  const { code, reason, lines = [], fix } = describeBlocker(blocker);
  const way = isQuestion(blocker) ? ` ${fix ? `${fix}, or agree` : "Agree"} to it on a terminal, without --yes.` : "";
  const more = lines.length > LINES_SHOWN ? [`… and ${lines.length - LINES_SHOWN} more`] : [];
  return new Fault("not sent", code, reason + way, {
    output: [...lines.slice(0, LINES_SHOWN), ...more].join("\n"),
    details: blocker.kind === "failure" ? blocker.details : {},
  });
}

export function refuse(blockers: Blocker[], attended = false): void {
  const refusal = refusalFor(blockers, attended);
  if (refusal) throw refusal;
}
