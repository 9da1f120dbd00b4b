/** Who asked for a command: Pi's model, a person in Pi, the `clavister` command, or another program. */
export type Actor = "model" | "person" | "cli" | "library";
