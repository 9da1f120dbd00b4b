import { OutputCollector, type OutputLimits } from "@pi-clavister/pi-kit";
import { StreamMasker } from "@pi-clavister/redaction";
import { OUTPUT_LIMITS } from "./tool.ts";

const MAX_FILE_BYTES = 100 * 1024 * 1024;
const PREVIEW_LENGTH = 4000;
const STREAMS = ["stdout", "stderr"] as const;
type StreamName = (typeof STREAMS)[number];

function createCollector(): OutputCollector {
  return new OutputCollector({ maxBytes: OUTPUT_LIMITS.maxBytes, maxFileBytes: MAX_FILE_BYTES, keep: "end" });
}

/** Each stream may have half of the room, and whatever the other leaves. */
function share(room: OutputLimits, other: OutputCollector): OutputLimits {
  return {
    maxBytes: Math.max(Math.floor(room.maxBytes / 2), room.maxBytes - other.bytes),
    maxLines: Math.max(Math.floor(room.maxLines / 2), room.maxLines - other.lines),
  };
}

/** A command's two streams, masked before they are shown, kept or saved. */
export class CommandOutput {
  /** The latest output of both streams, in order of arrival. */
  preview = "";
  readonly #secrets: () => string[];
  readonly #maskers: Partial<Record<StreamName, StreamMasker>> = {};
  readonly #collectors = { stdout: createCollector(), stderr: createCollector() };

  /** `secrets` is read when output begins, which is after every password of the call has been typed. */
  constructor(secrets: () => string[]) {
    this.#secrets = secrets;
  }

  get lines(): number {
    return this.#collectors.stdout.lines + this.#collectors.stderr.lines;
  }

  append(text: string, stream: StreamName): void {
    this.#maskers[stream] ??= new StreamMasker(this.#secrets());
    const safe = this.#maskers[stream].push(text);
    this.#collectors[stream].append(safe);
    this.preview = (this.preview + safe).slice(-PREVIEW_LENGTH);
  }

  /** `heading` and the streams that have content, together within the limits. */
  finish(heading: string): { text: string; truncated: boolean } {
    const { stdout, stderr } = this.#collectors;
    for (const stream of STREAMS) this.#collectors[stream].append(this.#maskers[stream]?.push("", true) ?? "");
    const frame = `${heading}\nstdout:\n\nstderr:\n`;
    const room = {
      maxBytes: OUTPUT_LIMITS.maxBytes - Buffer.byteLength(frame),
      maxLines: OUTPUT_LIMITS.maxLines - heading.split("\n").length - STREAMS.length,
    };
    const capped = { stdout: stdout.finish(share(room, stderr)), stderr: stderr.finish(share(room, stdout)) };
    const sections = STREAMS.filter((stream) => capped[stream].text).map(
      (stream) => `${stream}:\n${capped[stream].text.replace(/\n$/, "")}`,
    );
    return { text: [heading, ...sections].join("\n"), truncated: capped.stdout.truncated || capped.stderr.truncated };
  }
}
