import type { ServerChannel } from "ssh2";
import { run } from "./commands/run.ts";
import type { Session } from "./options.ts";
import { serveScp } from "./scp.ts";
import type { ChannelServices } from "./shell.ts";

/** An exec channel: one CLI command or one SCP transfer. It has no prompt, so it closes where a shell would prompt. */
export function createExecSession(services: ChannelServices, channel: ServerChannel): Session {
  const { wire, cli } = services;
  const writeLines = (lines: string[]): void => wire.write(lines.map((line) => `${line}\r\n`).join(""));
  return {
    context: "",
    get closed(): boolean {
      return wire.closed;
    },
    write: (raw: string | Uint8Array): void => wire.write(raw),
    prompt: (): void => wire.close(),
    close: (): void => wire.close(),
    print(lines: string[]): void {
      writeLines(lines);
      wire.close();
    },
    execute(line: string): void {
      if (line.startsWith("scp ")) {
        serveScp(line, cli, channel, wire);
        return;
      }
      const reply = run(cli, line);
      writeLines(reply.lines);
      if (reply.ends === "connections") wire.finish(services.dropConnections);
      else wire.close(reply.failed ? 1 : 0);
    },
  };
}
