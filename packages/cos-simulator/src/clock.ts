const START = Date.UTC(2026, 0, 8, 12, 45, 42);

/** The device's clock stands still, on a Thursday, so that tests can compare output across runs. */
export const NOW = { text: timeAfter(0), day: "Thu", hour: 12 };

export function timeAfter(minutes: number): string {
  return new Date(START + minutes * 60_000).toISOString().slice(0, 19).replace("T", " ");
}
