import { appendFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { startSimulator } from "./index.ts";

const file = readSyslogOption();
const { host, port, fingerprints, admin, auditor, onSyslog } = await startSimulator({ record: false });
if (file !== undefined) onSyslog((line) => appendFileSync(file, `${line}\n`));

console.log(`Simulated firewall on ${host}, port ${port}. Ctrl-C stops it.
Host key:       ${fingerprints.join(", ")}
Administrator:  ${admin.username} / ${admin.password}
Read-only:      ${auditor.username} / ${auditor.password}

ssh -p ${port} -o UserKnownHostsFile=/dev/null ${admin.username}@${host}`);

/** Creates the file at once, so that a bad path fails now and not in the middle of a session. */
function readSyslogOption(): string | undefined {
  try {
    const { syslog } = parseArgs({ options: { syslog: { type: "string" } } }).values;
    if (syslog !== undefined) appendFileSync(syslog, "");
    return syslog;
  } catch (error) {
    console.error(`${(error as Error).message}\nUsage: node main.ts [--syslog <file that you may write>]`);
    process.exit(2);
  }
}
