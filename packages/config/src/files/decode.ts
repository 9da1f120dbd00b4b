/** A text file's content without its BOM. If it is not UTF-8, the error's message says so, and how to save it. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(
      `it is not UTF-8 text. Save it again as UTF-8 (in Excel, choose "CSV UTF-8"; Windows PowerShell's > writes UTF-16: use Set-Content -Encoding utf8)`,
    );
  }
}
