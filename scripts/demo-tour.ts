export interface Step {
  job: string;
  command: string;
  /** It shows its plan and asks. */
  asks: boolean;
  /** Text that shows that it worked: Pi exits with 0 even when a subcommand fails. */
  proof: string;
}

const FLOW = "internet 192.0.2.20 tcp/443";

/** The demo's three steps. They are about one flow, so that asking again shows what each did. */
export const TOUR: Step[] = [
  { job: "Ask", command: `trace ${FLOW}`, asks: false, proof: "Denied" },
  { job: "Change", command: `allow ${FLOW}`, asks: true, proof: "Committed" },
  { job: "Undo", command: "rollback", asks: true, proof: "Committed" },
];
