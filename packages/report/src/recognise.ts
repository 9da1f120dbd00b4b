const PAGE = /^<!doctype html>.*<title>Firewall review: /s;
const CSV = /^\ufeff?firewall,index,name,/;

/** Whether a file that starts with this kilobyte came from `toHtml` or `toCsv`. */
export function isReport(start: string): boolean {
  return PAGE.test(start) || CSV.test(start);
}
