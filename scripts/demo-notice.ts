import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

/** Keeps the demo's notice above Pi's editor, since Pi draws over anything that was printed before it started. */
export default function demoNotice(pi: ExtensionAPI): void {
  pi.on("session_start", (_event, ctx) => ctx.ui.setWidget("demo", process.env.CLAVISTER_DEMO_NOTICE?.split("\n")));
}
