/** The group of the addresses that were blocked one by one. A feed's group has the feed's name after an underscore. */
export const BLOCK_GROUP = "blocked";

export function isBlockGroup(name: string): boolean {
  return name === BLOCK_GROUP || name.startsWith(`${BLOCK_GROUP}_`);
}
