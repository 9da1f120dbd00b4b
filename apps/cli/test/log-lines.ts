export const WEB = {
  sourceInterface: "lan",
  sourceIp: "192.168.1.20",
  destinationIp: "198.51.100.9",
  destinationPort: 443,
};
export const stored = (host, lines) =>
  lines.map((line) => `Dec  1 10:00:00 ${host} ${line.replace(/^<\d+>/, "")}\n`).join("");
export const hitsIn = ({ stdout }) => JSON.parse(stdout).rules.find(({ rule }) => rule === "lan_https").hits;
