import type { JSONPath } from "jsonc-parser";
import type { z } from "zod";
import type { JsonDocument } from "../files/json-document.ts";

const MAX_PROBLEMS = 5;
/** Any other key could be a secret that was pasted in the wrong place, so only its line is given. */
const LOOKS_LIKE_A_SETTING = /^[a-z_$-]{1,40}(?:256)?$/i;
const INLINE_SECRETS: [key: RegExp, fix: string][] = [
  [/^(?:pass|passwd|password|pwd|secret)$/i, 'name an environment variable in "auth.passwordEnv"'],
  [/^passphrase$/i, 'name an environment variable in "auth.passphraseEnv"'],
  [/^(?:key|private_?key)$/i, 'name a key file in "auth.privateKeyPath", or a variable in "auth.passwordEnv"'],
];

interface Problem {
  path: JSONPath;
  text: string;
}

function fieldName(path: JSONPath): string {
  const names = path.filter((step) => typeof step === "string");
  if (names.length === 0) return "the file";
  return names.every((name) => LOOKS_LIKE_A_SETTING.test(name)) ? `"${names.join(".")}"` : "this name";
}

function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  const path = issue.path as JSONPath;
  if (issue.code !== "unrecognized_keys") return [{ path, text: issue.message }];
  return issue.keys.map((key) => {
    const fix = INLINE_SECRETS.find(([pattern]) => pattern.test(key))?.[1];
    return { path: [...path, key], text: fix ? `may not hold a secret. Remove it and ${fix}` : issue.message };
  });
}

/** One line for each problem, with the file, the line, the field and the fix, and none of the file's values. */
export function explainIssues(file: string, document: JsonDocument, issues: z.core.$ZodIssue[]): string {
  const problems = issues.flatMap(problemsOf);
  const lines = problems.slice(0, MAX_PROBLEMS).map(({ path, text }) => {
    const line = document.lineOf(path);
    return line
      ? `${file}, line ${line}: ${fieldName(path)} ${text}.`
      : `${file}: ${fieldName(path)} is not set. It ${text}.`;
  });
  if (problems.length > MAX_PROBLEMS) lines.push(`It has ${problems.length - MAX_PROBLEMS} more problems.`);
  return lines.join("\n");
}
