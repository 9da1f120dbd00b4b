import type { Review } from "@pi-clavister/cos-client";

export type Reviewed = Review & { from: string };

/** One firewall of a report: its review, or why it could not be read. */
export type Chapter = { name: string } & ({ review: Reviewed; failure?: never } | { review?: never; failure: string });
