import { startSimulator } from "./index.ts";

const { host, port, fingerprints, admin, auditor } = await startSimulator({ record: false });

console.log(`Simulated firewall on ${host}, port ${port}. Ctrl-C stops it.
Host key:       ${fingerprints.join(", ")}
Administrator:  ${admin.username} / ${admin.password}
Read-only:      ${auditor.username} / ${auditor.password}

ssh -p ${port} -o UserKnownHostsFile=/dev/null ${admin.username}@${host}`);
