const XML_START = "<SecurityGateway";
const XML_END = "</SecurityGateway>";
const SHORTEST_CUT_START = 4;
/** Bytes that no text holds. */
const BINARY = /[\x00-\x08\x0e-\x1a]/;

/** What a `config.bak` holds. `opaque` is a binary package in which no XML is found. */
export type PackageContent = { kind: "xml"; xml: Buffer } | { kind: "opaque" | "empty" | "cut" | "text" };

export function inspectPackage(bytes: Buffer): PackageContent {
  const start = bytes.indexOf(XML_START);
  const end = bytes.lastIndexOf(XML_END);
  if (start >= 0 && end > start) return { kind: "xml", xml: bytes.subarray(start, end + XML_END.length) };
  const last = bytes.toString("latin1", bytes.lastIndexOf("<"));
  if (start >= 0 || end >= 0 || (last.length >= SHORTEST_CUT_START && XML_START.startsWith(last)))
    return { kind: "cut" };
  if (bytes.length === 0) return { kind: "empty" };
  const head = bytes.toString("latin1", 0, 4096);
  return { kind: head.startsWith("FPKG") || BINARY.test(head) ? "opaque" : "text" };
}

/** Why it is plainly not a whole backup, if it is not. */
export function describeDamage({ kind }: PackageContent): string | undefined {
  const problems: Partial<Record<typeof kind, string>> = {
    empty: "is empty",
    cut: "is cut off inside its XML",
    text: "is text without a configuration, such as an error message",
  };
  return problems[kind];
}

/** The number of the activation that saved it, if its XML says so. */
export function saveNumberOf(bytes: Buffer): number | undefined {
  const content = inspectPackage(bytes);
  const root = content.kind === "xml" ? content.xml.toString("latin1", 0, content.xml.indexOf(">")) : "";
  return Number(/\sLocalCfgVersion="(\d+)"/.exec(root)?.[1]) || undefined;
}
