import { ROOT_TYPE } from "../schema/definition.ts";
import { type Configuration, ModelError } from "../tree/tree.ts";
import { readScript } from "./script.ts";
import { Normaliser } from "./values.ts";
import { readXml } from "./xml.ts";

const MAX_SIZE = 64 * 1024 * 1024;
const [LINE_FEED, OPENS_TAG, CLOSES_TAG] = [0x0a, 0x3c, 0x3e];
const PIECE_SIZE = 32 * 1024;
const XML_START = `<${ROOT_TYPE}`;
const XML_END = `</${ROOT_TYPE}>`;

export interface ReadOptions {
  /** Of a script. The XML is always UTF-8. */
  encoding?: "utf-8" | "latin1";
  /** More names of secret properties, for types that the schema does not know. */
  alsoSecret?: (property: string) => boolean;
}

/** Replacement characters could make two different texts look the same. */
function decode(bytes: Uint8Array, encoding: string, problem: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new ModelError(problem);
  }
}

/** Where each `<` is that starts this tag. */
function placesOf(tag: string, file: Uint8Array): number[] {
  const bytes = new TextEncoder().encode(tag);
  const places: number[] = [];
  for (let at = file.indexOf(OPENS_TAG); at >= 0; at = file.indexOf(OPENS_TAG, at + 1)) {
    if (bytes.every((byte, offset) => file[at + offset] === byte)) places.push(at);
  }
  return places;
}

/** The XML in the file, if there is any. A script whose comment quotes the tag is no XML. */
function findXml(file: Uint8Array): Uint8Array | undefined {
  const starts = placesOf(XML_START, file);
  const [start] = starts;
  if (start === undefined) return undefined;
  const lead = new TextDecoder().decode(file.subarray(file.lastIndexOf(LINE_FEED, start) + 1, start));
  if (/^\s*(?:(?:add|set|cc) |#)/i.test(lead) && !file.subarray(0, start).includes(0)) return undefined;
  const end = placesOf(XML_END, file).at(-1) ?? -1;
  const isCut = starts.some((each) => each > end);
  return file.subarray(start, isCut ? file.length : end + XML_END.length);
}

/** A large file is never held whole as text. Each piece ends with `>`, so no character or entity is split. */
function* inPieces(xml: Uint8Array): Generator<string> {
  const problem = "The XML is not valid UTF-8. Compare the config.sgs files of two backups instead.";
  for (let start = 0, end = 0; start < xml.length; start = end) {
    end = xml.indexOf(CLOSES_TAG, start + PIECE_SIZE) + 1 || xml.length;
    yield decode(xml.subarray(start, end), "utf-8", problem);
  }
}

/** Reads a `config.bak`, its bare XML or a script, whichever the content is. Throws `ModelError`. */
export function readConfiguration(
  file: Uint8Array | string,
  { encoding = "utf-8", alsoSecret }: ReadOptions = {},
): Configuration {
  if (file.length > MAX_SIZE) throw new ModelError("The file is larger than the limit of 64 MiB.");
  const normaliser = new Normaliser(alsoSecret);
  const xml = findXml(typeof file === "string" ? new TextEncoder().encode(file) : file);
  if (xml) return readXml(inPieces(xml), normaliser);
  const problem =
    'It holds no XML, and is not a UTF-8 script. Save it as UTF-8, not UTF-16, or for a Latin-1 firewall set "encoding": "latin1".';
  return readScript(typeof file === "string" ? file : decode(file, encoding, problem), normaliser);
}
