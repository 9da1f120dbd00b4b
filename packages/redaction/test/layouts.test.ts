import { describe, expect, test } from "vitest";
import { REDACTED, redact } from "../src/index.ts";

/** «Marked» text must give way to the placeholder, and the rest must stay. */
function check(marked, knownSecrets = []) {
  const expected = marked.replace(/«[^»]*»/g, REDACTED);
  expect(redact(marked.replace(/[«»]/g, ""), knownSecrets)).toBe(expected);
  expect(redact(expected, knownSecrets)).toBe(expected);
}

const LONG = 'add PSK branch_office Comments="Tunnel to the branch" Type=ASCII';
const BODY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";

test.each(
  `Password PSKAscii PSKHex SharedSecret SNMPGetCommunity Community PrivateKey Key XAuthPassword AuthPassphrase AuthMD5Key
  PreSharedKey pre-shared-key APIKey api_token PasswordHash Password2 UserPassword MYSQL_PWD
  disk_password psk_hex CommonKey ClientKey AuthPass PasswordConfirm BindPwd
  WPAPSK PIN SIMPin PinCode CommunityName ISPPassword SenderPassword`.split(/\s+/),
)("%s is secret in any case", (name) => {
  for (const spelling of [name, name.toLowerCase(), name.toUpperCase()]) {
    check(`set X y ${spelling}=«yes» Groups=administrators\n${spelling}: «a b»\nName: y`);
  }
});

describe.each(
  Object.entries({
    assignments: [
      'AuthPassword="«a b\\"c»" PrivPassword=«s3cret» Groups=administrators',
      "Password='«a b»' Name=x",
      'Password=«a\\ b» Key=«a"b c"d» Secret=«"a b"c» Name=x',
      'Password="«a b\\\\»" Name="x"',
      'Password="«never closed»\nName=x Comments="kept"',
      'Password=«"ends in \\" Key="a b»" Name=x',
      "license -activate -username=bob -password=«a&b,c» -force",
      'Error: "Password=«abc»" is too short',
      "Password=«<hunter2>» Key=«=»",
      "Password= Groups=x",
      "set PSK k PSKAscii= «onlyletters» Type=ASCII",
      "set PSK k PSKAscii=  «YWJj1=» -force",
      "set PSK k PSKAscii=«correct horse  battery - 9» Comments= -force",
      'Error: "PSKAscii=«correct horse»" is too short',
      'set User u Password.0=«abc» Password[1]="«a b»" HostKey.0=main',
      "set PSK k PSKAscii=«{{random:a}}b» PSKHex=«{{other:a}}»",
      "PASSWORD=«abc» run",
      "TCP_OPEN  PSKAscii=«abc»   262144",
      "password = «a b»",
      'password = "«a b»" # kept',
    ],
    "hard wraps": [
      `${LONG} PSKAscii=«abc»\n«def» Index=1`,
      `${LONG} PSKAscii=\n«abcdef»\nadd PSK next`,
      `${LONG} PSKAscii="«a b»\n«c d»" Index=1`,
      `${LONG} PSKAscii="«a b»\n«cut off here»`,
      `${LONG} PSKAs\ncii=«abc» Index=1`,
      `${LONG} PSKAscii\n=«abc»`,
      `${LONG} PSKHex=«0123456»\n«${"f".repeat(LONG.length + 15)}»\n«abc==»\nkept`,
      `${LONG} PSKAscii=«abc»\nadd IP4Address a Address=192.0.2.1`,
      `${LONG} PSKAscii=«abc»\nAdded PSK branch_office.`,
      `${LONG} PSKAscii=«abc»\ncc ..`,
      `${LONG} PSKAscii=«abc»\nactivate`,
      `${LONG} PSKAscii=«abc»\nfw1:/>`,
    ],
    "lines after a secret": [
      ...`show|show PSK|cc IPRuleSet|reconf|Done.|OK|# tunnels|-----|ike -show|No changes|lan_ip|RadiusServer`
        .split("|")
        .flatMap((next) => [`${LONG} PSKAscii=«abc»\n${next}`, `Shared secret: «${"ab".repeat(40)}»\n${next}`]),
      `${LONG} PSKAscii=«012345»\nshow PSK`,
      `${LONG} PSKAscii=«012345»\n«horse»`,
      `Shared secret: «${"a".repeat(65)}»\n«horse battery»`,
      `Shared secret: «${"a".repeat(65)}»\nfw1:/> stats`,
      'add User a Password="«never closed»\nadd IP4Address x\nadd IP4Address y Comments=""',
      "add User a Password='«never closed»\nadd IP4Address y Comments=\"the users' net\"",
      `Shared secret: «${"a".repeat(30)}»\n2 servers`,
      "SharedSecret:  «abc»\n      802.1X:  No",
      "Name   Password\n-----  --------\nalice  «abc»\n2 users listed in total.",
      "Property  Value\nPassword  «a»\n\nName    Type\n------  -----\nhq_key  ASCII\n\nName  Value\n----  -----\nKey   «b»",
    ],
    "comments and messages": [
      'add IPPolicy a Comments="old key: «a b»" Action=Allow',
      '<IPPolicy Comments="key=«abc»"/>\n<IPPolicy Comments="password: «abc»"><Name/>',
      "Error: invalid password: «correct horse battery»",
      "PSK passphrase: «this is not a reason»",
      "Password: «this is not a sentence»",
      "Password:«192.0.2.1»\nuser bob key:«00:11:22:33»",
      "Authorization: «Bearer abc.def»",
      'license -username bob -password «hunter2» -secret "«a b»" Key= «abc1»',
    ],
    "key bodies with no marker": [
      `«${BODY}»`,
      `Type=Local\n«${BODY}»`,
      `link down\n«jAgEA»\n«${BODY}»\n«${BODY}»\n«ab==»\nactivate`,
      `Done\n    «${BODY}»\n    «x4DLv3B»\nType: Local`,
      `add Certificate c PrivateKey=«${BODY}»\n«${BODY}»\n«${BODY}»\n«ab==» Type=Local`,
      `CertificateData=ab PrivateKey=«ab»\n«${BODY}»`,
      `-----BEGIN PRIVATE KEY-----\n«${BODY}»\n\nactivate\ncommit`,
      `-----BEGIN RSA PRIVATE KEY-----\n«DEK-Info: AES-128-CBC,00»\n\n«MIIEv»`,
    ],
    labels: [
      "      Name:  vpn\n  PSKAscii:  «a b»\n             «c: d»\n      Type:  ASCII",
      "SNMPGetCommunity:  «a»\n            Name:  kept",
      "Password           : «a b»\nMinPasswordLength  : 8",
      "Password: «abc»\n  «def»\nGroups: administrators",
      "PrivateKey:\n    «abcd»\n    «efgh»\nName: x",
      `PSKHex: «${"0".repeat(72)}»\n«1234»\nType: HEX`,
      " Property  Value\n --------  -----\n     Name  vpn\n Password  «a b»\n           «c»\n   Groups  all",
      "Property       Value\nShared Secret  «a»\nKey size       2048\nKey type: RSA\nAuthPassphrase «b»\nThe password is set.",
    ],
    "help after a table": ["Property  Value\nPassword  «a»\n\nProperty  Required\nPassword  Yes"],
    "key dumps": [
      "SKEYID_d: «0a1b 2c3d»\nSK_ei (16 bytes):\n  «00 11 22 33 44 55 66 77»\n  «88 99 aa bb cc dd ee ff»\nCookies: 0x12",
      "IkeSnoop: Encryption key : «0x0011»\n  Key length : 128\n  Key data : «aa bb»",
    ],
    URLs: [
      "URL=https://bob:«p@ss»@example.com/a@b Name=x",
      "https://bob@example.com:«abc»@example.net/",
      "ftp://bob:«a/b»@example.com",
      "http://example.com/u?user=bob&password=«a%20b»&host=h&pass=«c»",
      '<Poster URL="http://example.com/?a=1&amp;token=«abc»&amp;b=2" Name="x"/>',
    ],
    "XML and JSON": [
      '<User Name="bob" Password="«a&quot;b»" Groups="all"/>',
      '<PSK Name="vpn" PSKAscii="«a\\"/>»\n<PSK Name="next"/>',
      '<Password>«a b»</Password><Key type="rsa">\n  «abc»\n  «def»\n</Key><Name>x</Name>',
      "<Secret><![CDATA[«a<b»]]></Secret>",
      "<PrivateKey>«abc»\n«cut»",
      '{"name": "bob", "password": "«a\\"b»", "token": «1234», "key": null}',
      "{'secret': '«a b»'}",
      'Body="{\\"password\\":\\"«a b»\\"}"',
    ],
    "key blocks": [
      `a\n-----BEGIN RSA PRIVATE KEY-----\n«Proc-Type: 4,ENCRYPTED»\n\n«${BODY}»\n«ab==»\n-----END RSA PRIVATE KEY-----\nb`,
      `-----BEGIN OPENSSH PRIVATE KEY-----\n«${BODY}»\n«ab»\nLOG: link down\n«${BODY}»`,
      `Last lines:\n«jAgEA»\n«${BODY}»\n«ab==»\n-----END PRIVATE KEY-----\nkept`,
      `-----BEGIN PRIVATE KEY-----«\\n${BODY}\\n»-----END PRIVATE KEY-----`,
      `-----BEGIN PRIVATE KEY-----\n«${BODY}»\n-----BEGIN CERTIFICATE-----\n${BODY}\n-----END CERTIFICATE-----`,
      `PuTTY-User-Key-File-3: ssh-rsa\nPublic-Lines: 1\n${BODY}\nPrivate-Lines: 1\n«${BODY}»\nPrivate-MAC: 00`,
      `Name: c\nPrivateKey: «-----BEGIN PRIVATE KEY-----»\n«${BODY}»\n-----END PRIVATE KEY-----\nType: Local`,
    ],
    "last columns": [
      "Name  Password\n----  --------\n\na     «one»\n\nb     «two»\nfw1:/AdminUsers> ",
      "Name  Type   PSKAscii\n----  -----  --------\nvpn   ASCII  «a long one»\n             «folded»\nx     HEX    <empty>\n\nkept as it stands here",
    ],
  }),
)("%s", (_layout, cases) => {
  test.each(cases)("%j", (marked) => check(marked));
});

test("a column keeps its neighbours in place", () => {
  const header = "Name   Shared Secret   Port\n-----  --------------  ----\n";
  expect(redact(`${header}a      one two         1812\n       folded\nb                      1813`)).toBe(
    `${header}a      [REDACTED]      1812\n       [REDACTED]\nb                      1813`,
  );
});

test("a column needs no rule, and survives overflowing and masked neighbours", () => {
  const table =
    "User   Password  Groups\nadmin  s3cret    all\nmuch_longer_name  s3cret  all\nbob    s3cret_and_more  all";
  expect(redact(table, ["admin"])).toBe(
    "User   Password  Groups\n[REDACTED]  [REDACTED] all\n[REDACTED]\nbob    [REDACTED]",
  );
});

test.each([
  "set IPsecTunnel t PSK=branch_psk AESKeySize=256 AESMinKeySize=128 SSHKeys=laptop HostKey=main",
  "PSK: branch_psk\nMinPasswordLength: 8\nRekey: 3600\nKey size: 2048\nPublicKey: AAAA",
  'Password=<empty> Password="" Password: <empty>',
  "AllowAuthMethodPassword=Yes\nAllowAuthMethodPassword: No",
  "Usage: add User <name> Password=<String> [-password=<password>] [Key=<hex key>]",
  "Use <password> to log in. The password is never shown, and a shared secret must match.",
  "Changing the password\n---------------------\nPick a long one and keep it.",
  "Property  Description\n--------  -----------\nPassword  The password of the user.",
  "Password:\n  The password of the user.",
  "Key   Value\n---   -----\nmtu   1500",
  "Name  Key Size\n----  --------\nc1    2048",
  `-----BEGIN CERTIFICATE-----\n${BODY}\n-----END CERTIFICATE-----\n-----BEGIN PUBLIC KEY-----\n${BODY}`,
  `CertificateData=${BODY}\nssh-rsa ${BODY} bob@laptop\nHost key: SHA256:abc`,
  `CertificateData:\n  ${BODY}\n  ${BODY}\nName: c\n${BODY}\nab==\n-----END CERTIFICATE-----\n${"0a".repeat(32)}`,
  "Error: Invalid value for property Password: value is too short\n  Use at least 8 characters",
  'Error: Failed to load private key: file not found\nPSK hq_key: Type must be set\nError: PSK "hq_key": no such object',
  "T1    Pre-Shared Key  Stockholm\nT2    Certificate     Oslo\n\nHQ   VPN_Key   Main\nBR   Other     Spare",
  "USERAUTH: prio=3 event=invalid_password: user=bob srcip=192.0.2.4",
  "Give the -password option, or -key=<n>. The form is bob:<password>/path\nand so on",
  "TCP_OPEN  TCP    vpn_hockey:192.0.2.1:1024   wan:198.51.100.1:443    262144",
  "UDP       UDP    vpn_key:192.0.2.1:53   top_secret:[2001:db8::1]:53  130\nPING  ICMP  hq_key:2001:db8::1  8",
  "set OSPFProcess p AuthKeyID=4\nAuthKeyID: 4\nvpn_hockey: up",
  'set PSK k PSKAscii={{random:site_b}} PSKHex="{{secret:NAME}}" Password={{env:NAME}} -force',
  "Write PSKAscii={{random:NAME}} to make a key, or Password={{secret:NAME}}.",
  'It asked "New password:", which was not answered.',
  "ssh://admin@example.com http://example.com:8080/a@b",
  "cat: /etc/passwd: Permission denied\nPWD=/root\nfw-key:/> stats",
])("%j is left alone", (text) => check(text));

describe("known values", () => {
  test("a short one is masked only as a whole word", () => {
    check("«admin» Groups=administrators sysadmin («admin») adminö", ["admin"]);
    check("admin-pc net-admin admin.example.com, but «admin». And -«admin»", ["admin"]);
    check("192.0.2.1 is «2»", ["2"]);
  });

  test("a long one is masked anywhere, literally", () => {
    check("x«a.b*c(d)e»y aXb*c(d)e", ["a.b*c(d)e"]);
  });

  test("a folded one is masked on both lines", () => {
    check("said «correct ho»\n    «rse» and «correct»\n«horse» but not correcthorse", ["correct horse"]);
  });

  test("empty ones are ignored, and overlapping ones merge", () => {
    check("a «0123456789ab» b", ["", " ", "01234567", "456789ab"]);
  });

  test("one that is part of a name or of the placeholder hides nothing else", () => {
    check("«Password»=«abc»\n«REDACTED»", ["Password", "REDACTED"]);
  });
});
