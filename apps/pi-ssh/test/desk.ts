import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  createPiHome,
  openPiTerminal,
  readIfThere,
  startRelay,
  waitUntil,
  writeSshConfig,
} from "@pi-clavister/test-kit";

export const extension = join(import.meta.dirname, "..");

export const sshRun = (args) => ({ tool: "ssh_run", args: { host: "box", ...args } });

/** The real Pi in tmux, with a config in which every host leads to `server` through a relay. */
export async function openDesk(server, { config = [], pix, args = [], ...options } = {}) {
  const home = await createPiHome();
  const relay = await startRelay(server.port);
  home.env.PI_SSH_CONFIG = writeSshConfig(home.path, server, relay.port, config);
  home.env.TMPDIR = home.path;
  if (pix) writeFileSync(join(home.agentDirectory, "pix.json"), JSON.stringify(pix));
  const extensions = ["-e", extension, "-e", join(import.meta.dirname, "event-log.ts")];
  const terminal = await openPiTerminal(home, { args: [...extensions, ...args], ...options });
  let turns = 0;
  return {
    home,
    relay,
    terminal,
    /** Has the model make a call. */
    start(args) {
      home.model.turns.push(sshRun(args), `End of turn ${++turns}.`);
      terminal.submit("go");
    },
    /** What the model was told about the latest call. */
    async result() {
      await terminal.waitFor(`End of turn ${turns}.`);
      return home.model.requests.at(-1).messages.findLast(({ role }) => role === "tool").content;
    },
    async allow() {
      await terminal.waitFor("→ Deny");
      terminal.press("Down", "Enter");
    },
    async slash(command, expected) {
      terminal.submit(command);
      return terminal.waitFor(expected);
    },
    async events(count) {
      const read = () => (readIfThere(join(home.path, "events.jsonl")) ?? "").split("\n").filter(Boolean);
      await waitUntil(() => read().length >= count);
      return read().map((line) => JSON.parse(line));
    },
    async [Symbol.asyncDispose]() {
      await terminal[Symbol.asyncDispose]();
      await relay[Symbol.asyncDispose]();
      await home[Symbol.asyncDispose]();
    },
  };
}
