export * from "./audit/kinds.ts";
export * from "./expectations.ts";
export { formatFlow, parseFlow } from "./flow.ts";
export { managementRisks } from "./management.ts";
export { Policy } from "./policy.ts";
export { compareTraffic, NO_TRAFFIC } from "./traffic/compare.ts";
export * from "./types.ts";
export { isAddressOrPort } from "./uses.ts";
