import { MIN_ABBREVIATION_LENGTH } from "./traits.ts";

/** No complete list is public, and firmware differs, so a word that is missing here may still be a command. */
const VERBS = `
  about activate add alarm appcontrol arp arpsnoop ats blacklist buffers cam cancel cc certcache cfglog commit
  connections cpuid crashdump cryptostat dconsole delete dhcp dhcprelay dhcpserver dns dnsbl dynroute echo frags ha help
  history hostmon httpalg httpposter hwm idppipes ifstat igmp ike ikesnoop ippool ipreputation ipsec ipsecstats
  ipsectunnels killsa neighborcache
  languagefiles ldap license linkmon lockdown exit logout logsnoop ls memory natpool nd netcon netobjects ospf pcapdump ping
  pipes pptpalg pskgen reconfigure reject reset routemon routes rtmonitor rules script selftest services sessionmanager
  set settings show shutdown sipalg slb sshserver sslvpn stats sysmsgs techsupport time traceroute uarules undelete
  updatecenter userauth vlan`
  .trim()
  .split(/\s+/);

/** Whether the word, in any case, is a cOS Core command or its first three or more letters. */
export function isKnownVerb(word: string): boolean {
  const typed = word.toLowerCase();
  return VERBS.some((verb) => (typed.length < MIN_ABBREVIATION_LENGTH ? verb === typed : verb.startsWith(typed)));
}
