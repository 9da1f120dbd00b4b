import { isIP } from "node:net";
import * as z from "zod";
import { hasVariable, VARIABLE_IN_PATH_RULE } from "../inventory/paths.ts";

// Each message continues a sentence that starts with the field's name. None repeats the value, which may be a secret.

const HOST_NAME = /^(?!-)[\p{L}\p{N}_-]{1,63}(?:\.[\p{L}\p{N}_-]{1,63})*\.?$/u;
/** Resolvers read `10.1.5` and `010.0.0.1` as other addresses than the ones that were meant. */
const MISTYPED_IPV4 = /(?:^|\.)(?:\d+|0x[\da-f]+)\.?$/i;
const FINGERPRINT = /(?:^|sha256:\s*)([a-z\d+/]{43})=?(?![\w+/=-])/gi;
const MD5_FINGERPRINT = /md5:|(?:[\da-f]{2}:){15}/i;

function isHost(host: string): boolean {
  return isIP(host) !== 0 || (host.length <= 253 && HOST_NAME.test(host) && !MISTYPED_IPV4.test(host));
}

/** Trimmed text that holds nothing a terminal would act on. */
export function plainText(error: string): z.ZodString {
  return z
    .string({ error })
    .trim()
    .min(1, { error, abort: true })
    .refine((text) => !/\p{C}/u.test(text), {
      error: `has a control or invisible character. It ${error}`,
      abort: true,
    });
}

/** A whole number in a range, quoted or not. */
export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  const unquote = (value: unknown): unknown =>
    typeof value === "string" && /^\s*\d+\s*$/.test(value) ? +value : value;
  return z.preprocess(unquote, z.int({ error, abort: true }).min(min, { error }).max(max, { error }));
}

const HOST_RULE = "must be one host name or IP address, such as fw1.example.com or 192.0.2.10";
export const hostField: z.ZodType<string> = plainText(HOST_RULE)
  .overwrite((host) => host.replace(/^\[(.*)\]$/, "$1"))
  .refine(isHost, { error: HOST_RULE });

export const portField: z.ZodType<number> = wholeNumber(1, 65535);

export const usernameField: z.ZodType<string> = plainText("must be the name of an account on that host");

const VARIABLE_RULE = "must be the name of an environment variable, without $ or %, and never the secret itself";
export const variableField: z.ZodType<string> = plainText(VARIABLE_RULE).regex(/^[A-Za-z_]\w*$/, VARIABLE_RULE);

const PATH_RULE = "must be a path, never a file's content. Write each backslash twice, or use /";
export const pathField: z.ZodType<string> = plainText(PATH_RULE)
  .refine((path) => path.length <= 1024 && !/PRIVATE KEY-|PuTTY-User-Key/.test(path), { error: PATH_RULE })
  .refine((path) => !hasVariable(path), { error: VARIABLE_IN_PATH_RULE });

/** The one fingerprint in a text, in its usual spelling. */
function readFingerprint(text: string): string | undefined {
  const matches = [...text.trim().matchAll(FINGERPRINT)];
  return matches.length === 1 && text.split(/sha256:/i).length <= 2 ? `SHA256:${matches[0]?.[1]}` : undefined;
}

const KEY_FINGERPRINT_RULE = 'must be one key\'s fingerprint, "SHA256:" and 43 characters, as ssh-add -l prints it';
export const keyFingerprintField: z.ZodType<string> = z
  .string({ error: KEY_FINGERPRINT_RULE })
  .transform(readFingerprint)
  .pipe(z.string({ error: KEY_FINGERPRINT_RULE }));

function explainFingerprint(text: string): string {
  const source = "the SHA256 fingerprint that you verified, as ssh-keygen -l -E sha256 prints it";
  if (/replace/i.test(text)) return `still holds the example's placeholder. Replace it with ${source}`;
  if (MD5_FINGERPRINT.test(text)) return `is an MD5 fingerprint, which is too weak to pin. Use ${source}`;
  return `must be "SHA256:" and 43 characters, one fingerprint to each entry. Use ${source}`;
}

const FINGERPRINTS_RULE = 'must be the verified host key fingerprint, "SHA256:...", or a list of them';
export const fingerprintsField: z.ZodType<string[]> = z
  .union([z.string(), z.array(z.string()).min(1, FINGERPRINTS_RULE)], { error: FINGERPRINTS_RULE })
  .transform((value, context) => {
    const fingerprints = [value].flat().map((text, index) => {
      const fingerprint = readFingerprint(text);
      if (!fingerprint) {
        context.addIssue({
          code: "custom",
          message: explainFingerprint(text),
          path: Array.isArray(value) ? [index] : [],
        });
      }
      return fingerprint ?? z.NEVER;
    });
    return [...new Set(fingerprints)];
  });
