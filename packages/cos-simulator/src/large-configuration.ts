/**
 * Commands that add the addresses `host0`, `host1`… and the rules `rule0`, `rule1`… of `IPRuleSet main`, which refer to
 * them in pairs. Each rule can match until the pairs run out. They start and end at the root, and suit the
 * `configuration` option or `console()`.
 */
export function largeConfiguration({ rules, addresses }: { rules: number; addresses: number }): string[] {
  const host = (number: number): string => (addresses > 0 ? `host${number % addresses}` : "all-nets");
  const address = (_: unknown, number: number): string =>
    `add IP4Address ${host(number)} Address=10.${(number >> 16) & 255}.${(number >> 8) & 255}.${number & 255}`;
  const partner = (number: number): string => host(number + 1 + Math.floor(number / addresses));
  const rule = (_: unknown, number: number): string =>
    `add IPPolicy Name=rule${number} SourceInterface=any SourceNetwork=${host(2 * number)} DestinationInterface=wan DestinationNetwork=${partner(2 * number)} Service=https`;
  return [
    ...Array.from({ length: addresses }, address),
    "cc IPRuleSet main",
    ...Array.from({ length: rules }, rule),
    "cc",
  ];
}
