export type { Chapter } from "./chapter.ts";
export { toCsv } from "./csv.ts";
export { toHtml } from "./page.ts";
export { isReport } from "./recognise.ts";
