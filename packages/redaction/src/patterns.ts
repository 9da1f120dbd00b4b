/** A part of a pattern. A string is pattern source too, so a word stands for itself. */
type Piece = RegExp | string;

function sourceOf(piece: Piece): string {
  return typeof piece === "string" ? piece : piece.source;
}

/** The pieces, one after the other. */
export function sequence(...pieces: Piece[]): string {
  return pieces.map((piece) => `(?:${sourceOf(piece)})`).join("");
}

export function anyOf(...pieces: Piece[]): string {
  return `(?:${pieces.map(sourceOf).join("|")})`;
}

export function optional(...pieces: Piece[]): string {
  return `(?:${sequence(...pieces)})?`;
}

/** Matches no text, only a position that has the pieces just before it. */
export function after(...pieces: Piece[]): string {
  return `(?<=${sequence(...pieces)})`;
}

/** Matches no text, only a position that does not have the pieces just after it. */
export function notBefore(...pieces: Piece[]): string {
  return `(?!${sequence(...pieces)})`;
}

/** What a sticky pattern matches at a position. */
export function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

export function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  return matchAt(pattern, text, at) !== undefined;
}
