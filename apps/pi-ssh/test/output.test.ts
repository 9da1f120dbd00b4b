import { temporaryDirectory } from "@pi-clavister/test-kit";
import { expect, test, vi } from "vitest";
import { CommandOutput } from "../src/command-output.ts";

test.each([
  ["short\n", 5000, 5000],
  [`${"å".repeat(100)}\n`, 5000, 5000],
  ["short\n", 5000, 1],
  ["short\n", 1500, 1500],
])("both streams share the limits and keep their ends (case %#)", (line, stdoutLines, stderrLines) => {
  using directory = temporaryDirectory();
  vi.stubEnv("TMPDIR", directory.path);
  const output = new CommandOutput(() => []);
  output.append(`${line.repeat(stdoutLines)}last out`, "stdout");
  output.append(`${line.repeat(stderrLines)}last err`, "stderr");
  const { text, truncated } = output.finish("Exit code: 0");
  vi.unstubAllEnvs();
  expect(truncated).toBe(true);
  expect(text).toMatch(/^Exit code: 0\nstdout:\n\[Output truncated.*last out\nstderr:\n.*last err$/s);
  const fullness = Math.max(Buffer.byteLength(text) / 51_200, text.split("\n").length / 2000);
  expect(fullness).toBeLessThanOrEqual(1);
  expect(fullness).toBeGreaterThan(0.99);
});

test("an unfinished line is in the preview once, and no part of a secret ever is", () => {
  const password = "correct horse battery";
  const keyLine = "Ab1+".repeat(16);
  const key = `-----BEGIN PRIVATE KEY-----\n${keyLine}\nAb1+Ab1+\n-----END PRIVATE KEY-----`;
  const output = new CommandOutput(() => [password]);
  for (const character of `It is ${password}.\n${key}\nContinue? [y/N]`) {
    output.append(character, "stdout");
    expect(output.preview).not.toMatch(/is c|Ab1/);
  }
  expect(output.preview).toMatch(/^It is \[REDACTED\].\n.*KEY-----\nContinue\? \[y\/N\]$/s);
  output.append(" y\n", "stdout");
  expect(output.preview).toMatch(/KEY-----\nContinue\? \[y\/N\] y\n$/);
});
