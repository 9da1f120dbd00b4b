import { type ConfigObject, type Configuration, Secret } from "../tree/tree.ts";

/** A shorter secret, such as the community `public`, is too likely to be an ordinary word. */
const MIN_LENGTH = 8;

function collectSecrets({ properties, children }: ConfigObject, found: Set<Secret>, names: Set<unknown>): void {
  names.add(properties.Name);
  for (const name in properties) if (properties[name] instanceof Secret) found.add(properties[name]);
  for (const child of children) collectSecrets(child, found, names);
}

/** People note keys in comments. This gives a function that hides any secret of these configurations in a text. */
export function repeatedSecretsHider(
  configurations: Configuration[],
  onFound?: (secret: Secret) => void,
): (text: string) => string {
  let byStart: Map<string, Secret[]> | undefined;
  const index = (): Map<string, Secret[]> => {
    const found = new Set<Secret>();
    const names = new Set<unknown>();
    for (const { root } of configurations) collectSecrets(root, found, names);
    // A secret property may hold the name of a PSK object, and a name is printed anyway.
    const longestFirst = [...found]
      .filter((secret) => !names.has(secret.reveal()))
      .sort((a, b) => b.reveal().length - a.reveal().length);
    return Map.groupBy(longestFirst, (secret) => secret.reveal().slice(0, MIN_LENGTH));
  };
  return (text) => {
    byStart ??= index();
    let hidden = text;
    for (let at = 0; at + MIN_LENGTH <= text.length; at++) {
      const secret = byStart.get(text.slice(at, at + MIN_LENGTH))?.find((each) => text.startsWith(each.reveal(), at));
      if (!secret) continue;
      hidden = hidden.replaceAll(secret.reveal(), String(secret));
      onFound?.(secret);
    }
    return hidden;
  };
}
