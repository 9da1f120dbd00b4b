import { basename } from "node:path";
import { type Intent, ModelError, parseBlockEntries, parseFeed, redactText } from "@pi-clavister/cos-client";
import { type Invocation, UsageError } from "../definition.ts";
import type { Host, Job, Work } from "../host.ts";
import { readInput } from "../read-input.ts";
import { runIntent } from "./intent.ts";

const MAX_NAME_LENGTH = 100;

function parsed<Result>(parse: () => Result, subject = ""): Result {
  try {
    return parse();
  } catch (error) {
    throw error instanceof ModelError ? new UsageError(redactText(subject + error.message)) : error;
  }
}

async function intentOf({ operands, options }: Invocation, host: Host): Promise<Intent> {
  const { file, name } = options;
  const remove = "remove" in options;
  if ((file === undefined) === (operands.length === 0)) throw new UsageError("give either addresses or --file.");
  if (file === undefined) {
    if (name !== undefined) throw new UsageError("--name names a feed, so it needs --file.");
    return { kind: "block", entries: parsed(() => parseBlockEntries(operands)), remove };
  }
  if (file === "-" && name === undefined) throw new UsageError("a feed from standard input needs --name.");
  const feed = (name ?? basename(file)).toWellFormed().normalize();
  if (feed === "" || feed.length > MAX_NAME_LENGTH)
    throw new UsageError(`a feed's name has 1 to ${MAX_NAME_LENGTH} characters. Give another with --name.`);

  const read = async (): Promise<ReturnType<typeof parseFeed>> => {
    // Addresses are ASCII, and a comment may be in any encoding.
    const text = await readInput("feed", file, host, (bytes) => new TextDecoder().decode(bytes));
    return parsed(() => parseFeed(text), `cannot use the feed ${file}: `);
  };
  if (!remove) return { kind: "block", feed, ...(await read()) };
  // A feed is removed by its name, even if its file is gone.
  const { entries } = await read().catch(() => ({ entries: [] }));
  return { kind: "block", feed, entries, remove };
}

export const block: Work = async (invocation, host): Promise<Job> =>
  runIntent(invocation, host, await intentOf(invocation, host));
