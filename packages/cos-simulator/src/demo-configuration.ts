const toDmz = (source: string, service: string): string =>
  `SourceInterface=lan SourceNetwork=${source} DestinationInterface=dmz DestinationNetwork=dmz_net Service=${service}`;

/** Lines for the `configuration` option: a small office, with faults for an audit. They suit either `rules` switch. */
export const DEMO_CONFIGURATION: readonly string[] = [
  "add IP4Address office_low Address=192.168.1.0/25",
  "add IP4Address office_high Address=192.168.1.128/25",
  'add IP4Address old_printer Address=192.168.1.40 Comments="Scrapped last spring"',
  "add IP4Address www Address=192.0.2.10",
  "add ServiceGroup web Members=http,https",
  "add IKEAlgorithms legacy_ike DES3Enabled=Yes MD5Enabled=Yes",
  "add IPsecAlgorithms strong_esp AESEnabled=Yes AESKeySize=256 SHA256Enabled=Yes",
  "add IP4Address partner_net Address=10.30.0.0/24",
  "add PSK partner_psk Type=ASCII PSKAscii=Birch-Marten-6172",
  "add IPsecTunnel partner_vpn LocalNetwork=dmz_net RemoteNetwork=partner_net RemoteEndpoint=198.51.100.9 PSK=partner_psk IKEAlgorithms=legacy_ike IPsecAlgorithms=strong_esp DHGroup=2",
  'add IP4Address nas Address=192.168.1.30 Comments="File server"',
  "add ServiceTCPUDP nas_port DestinationPorts=8443",
  "cc IPRuleSet main",
  "set IPPolicy lan_https SourceAddressTranslation=NAT",
  "set IPPolicy lan_ping SourceAddressTranslation=NAT",
  `add IPPolicy Name=low_to_dmz ${toDmz("office_low", "web")}`,
  `add IPPolicy Name=high_to_dmz ${toDmz("office_high", "web")}`,
  `add IPPolicy Name=no_plain_http ${toDmz("lan_net", "http")} Action=Deny`,
  "add IPPolicy Name=partner_www SourceInterface=partner_vpn SourceNetwork=partner_net DestinationInterface=dmz DestinationNetwork=www Service=https",
  "add IPRuleFolder Name=Temporary",
  "cc IPRuleFolder Temporary",
  "add IPPolicy Name=vendor_test SourceInterface=partner_vpn SourceNetwork=all-nets DestinationInterface=any DestinationNetwork=all-nets Service=all_services",
  "cc ..",
  "add IPPolicy Name=nas_in SourceInterface=wan SourceNetwork=all-nets DestinationInterface=core DestinationNetwork=wan_ip Service=nas_port DestAddressTranslation=SAT DestAddressAction=SingleIP DestNewIP=nas DestPortAction=SinglePort DestNewSinglePort=443",
  "cc",
];
