import { afterSteps, type Configuration, type Step, scriptOf, stepsBetween } from "@pi-clavister/cos-model";
import { isSecretName } from "@pi-clavister/redaction";
import { noteSecret } from "../safety/secrets.ts";
import { type Effects, type ExpectedFlow, effectsOf } from "./plan.ts";

/** Where a deploy or a rollback wants to take the firewall. */
export interface Proposal {
  target: Configuration;
  notes: string[];
  /** What cannot be restored, beyond what comparing the two shows. */
  obstacles?: string[];
  scriptDigest?: string;
}

export interface Plan extends Effects {
  /** What would be sent, with placeholders for secrets. */
  commands: string[];
  /** What the CLI cannot rebuild. The rest of the plan would go ahead without it. */
  cannotRebuild: string[];
  notes: string[];
}

/** What a proposal comes to. The plan is computed from the steps, so it promises only what they do. */
export function toPlan(
  current: Configuration,
  proposal: Proposal,
  username: string,
  expect?: ExpectedFlow[],
): { plan: Plan; steps: Step[] } {
  const { steps, obstacles, repeatedSecrets } = stepsBetween(current, proposal.target);
  for (const secret of repeatedSecrets) noteSecret(secret.reveal());
  const texts = (minor: boolean): string[] => obstacles.filter((each) => each.minor === minor).map(({ text }) => text);
  const plan: Plan = {
    ...effectsOf(current, afterSteps(current, steps, isSecretName), username, expect),
    commands: scriptOf(steps, ({ shown }) => shown),
    cannotRebuild: [...texts(false), ...(proposal.obstacles ?? [])],
    notes: [...proposal.notes, ...texts(true)],
  };
  return { plan, steps };
}
