const LOG_LINE =
  /^(?:LOG|IkeSnoop|ARP): |^(?:\[[\d :.-]{8,30}\] |[\d :.-]{8,30} )?(?:EFW: )?[A-Z_]{2,20}: prio=\w+ id=\d/;

/** Whether a line has the shape of something that the firewall prints by itself, such as snooping output. */
export function isLogLine(line: string): boolean {
  return LOG_LINE.test(line);
}
