import type { ErrorCode, ErrorDetails } from "@pi-clavister/cos-client/core";

/** A front end's own advice for a failure, given the settings file that it concerns. */
export type NextSteps = Partial<Record<ErrorCode, (settingsPath: string, details: ErrorDetails) => string>>;
