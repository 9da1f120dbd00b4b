import { formatAddress, judgeHostKeys, type Settings, slashCommand } from "@pi-clavister/config";
import type { HostKey } from "@pi-clavister/cos-client";
import { visible } from "@pi-clavister/pi-kit/dialogs";
import type { UiContext } from "../activity.ts";
import { choose } from "./dialogs.ts";

type Address = Pick<Settings, "host" | "port">;

const VERIFIED = "I verified this fingerprint";
const NEXT_KEY = "Show its next key";

function refuseChangedKey(saved: Settings, keys: HostKey[]): never {
  const lines = [
    `The host key of ${formatAddress(saved)} has changed. Someone may be intercepting the connection. ` +
      "No password was sent and nothing was saved.",
    "",
    ...keys.flatMap(({ type, fingerprint }) => [`It presents this ${visible(type)} key:`, fingerprint]),
    "",
    "If the key was really replaced, or this is an HA peer:",
    "1. Verify the fingerprint by a path that you trust.",
    `2. Add it to "hostKeySha256" in ${saved.path}`,
    "3. Remove the old one there, unless a peer still uses it.",
    `4. Run ${slashCommand("reload", saved.path)}.`,
  ];
  throw new Error(lines.join("\n"));
}

/** One key at a time: pinning a key that nobody checked would let an interceptor in beside the real one. */
async function verifyOneKey(ctx: UiContext, target: Address, keys: HostKey[]): Promise<string | undefined> {
  const choices = ["Cancel", VERIFIED, ...(keys.length > 1 ? [NEXT_KEY] : [])];
  for (let index = 0; ; index = (index + 1) % keys.length) {
    const { type, fingerprint } = keys[index] as HostKey;
    const body = [
      keys.length > 1 ? `${type} (key ${index + 1} of ${keys.length})` : type,
      fingerprint,
      "",
      "Compare it with a fingerprint from a source that you trust. Reading it over this network proves nothing.",
    ];
    const choice = await choose(ctx, `Host key of ${formatAddress(target)}`, body, choices);
    if (choice !== NEXT_KEY) return choice === VERIFIED ? fingerprint : undefined;
  }
}

/** The fingerprints to pin, or undefined if the user cancels. Throws if a known target's key has changed. */
export async function decidePins(
  ctx: UiContext,
  saved: Settings | undefined,
  target: Address,
  keys: HostKey[],
): Promise<string[] | undefined> {
  const fingerprints = keys.map(({ fingerprint }) => fingerprint);
  const verdict = judgeHostKeys(saved, target, fingerprints);
  if (saved && verdict !== "new") return verdict === "pinned" ? saved.hostKeySha256 : refuseChangedKey(saved, keys);
  const verified = await verifyOneKey(ctx, target, keys);
  if (!verified) return undefined;
  // The same firewall under a new address keeps its other pins, such as its HA peer's.
  return saved?.hostKeySha256.includes(verified) ? saved.hostKeySha256 : [verified];
}
