import * as z from "zod";

const TAGS_RULE = 'must be a list of words, such as ["branch", "sweden"], or one text with commas between them';
const TAG = /^\P{C}{1,64}$/u;

function comparable(tag: string): string {
  return tag.trim().normalize().toLowerCase();
}

export function hasTag({ tags = [] }: { tags?: string[] | undefined }, tag: string): boolean {
  return tags.some((each) => comparable(each) === comparable(tag));
}

function splitTags(value: string | string[]): string[] {
  const tags = [value].flat().flatMap((text) => text.split(/[,;\r\n]/).map((tag) => tag.trim()));
  return [...new Map(tags.filter(Boolean).map((tag) => [comparable(tag), tag])).values()];
}

export const tagsField: z.ZodType<string[]> = z
  .union([z.string(), z.array(z.string())], { error: TAGS_RULE })
  .transform(splitTags)
  .refine((tags) => tags.every((tag) => TAG.test(tag)), {
    error: "may hold only tags of up to 64 characters, none of them invisible",
  });
