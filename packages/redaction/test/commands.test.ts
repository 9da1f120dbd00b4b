import { expect, test } from "vitest";
import { isSecretName, redact, secretsIn, setsPlaceholder } from "../src/index.ts";

test.each([
  ['set User bob Password="a \\"b" Groups=all', ['a \\"b', 'a "b']],
  ["add PSK k pskascii=one PSKHex=00ff", ["one", "00ff"]],
  ["license -activate -username=bob -password=a\\$b", ["a\\$b", "a$b"]],
  ['set HTTPPoster p URL="https://bob:a%20b@example.com/?token=100%"', ["100%", "a%20b", "a b"]],
  ['set User bob Password="never closed', ["never closed"]],
  ["set PSK k PSKAscii= onlyletters Type=ASCII", ["onlyletters"]],
  ["set PSK k PSKAscii=open a sesame -force Type=ASCII", ["open a sesame", "open", "sesame"]],
  ['set User bob Password.0=one Password.1="a b"', ["one", "a b"]],
  ['sh -c "PASSWORD=abc run"', ["abc"]],
])("the secrets of %j", (command, secrets) => {
  expect(secretsIn(command)).toEqual(secrets);
});

test.each([
  "set IPsecTunnel t PSK=branch AESKeySize=256",
  "set LocalUserDatabase d MinPasswordLength=8",
  "set RemoteMgmtSSH s AllowAuthMethodPassword=Yes",
  'set User bob Password=<empty> Key="" Secret=[REDACTED]',
  'set IP4Address a Comments="see key=1 in the plan"',
  "help Password",
  "set PSK k PSKAscii= Type=ASCII PSKHex= -force",
  'set PSK k PSKAscii={{random:site_b}} PSKHex="{{secret:NAME}}" Password={{env:NAME}}',
])("%j has no secret", (command) => {
  expect(secretsIn(command)).toEqual([]);
});

test.each([
  ["set User bob Password=[REDACTED]", true],
  ['set PSK k Comments="a b" pskascii="[redacted]"', true],
  ["set PSK k PSKAscii='[Redacted]'", true],
  ["set PSK k PSKAscii=\\[REDACTED\\]", true],
  ["set PSK k PSKAscii = [REDACTED]", true],
  ["license -password=[REDACTED]", true],
  ["set HTTPPoster p URL=https://bob:[REDACTED]@example.com/", true],
  ['set HTTPPoster p URL="https://example.com/?a=1&password=[REDACTED]"', true],
  ["set PSK k PSKAscii=[REDACTED, changed]", true],
  ['set PSK k PSKAscii="[REDACTED, changed]"', true],
  ['set PSK k PSKAscii="ab [REDACTED]"', true],
  ["set PSK k PSKAscii=ab [REDACTED]", true],
  ["set PSK k PSKAscii=REDACTED", true],
  ["set PSK k PSKAscii=[REDAC", true],
  ["set PPPoETunnel p Username=[REDACTED]", true],
  ["add User [REDACTED] Password=new", true],
  ['set HTTPPoster p Body="password=%5BREDACTED%5D"', true],
  ['set HTTPPoster p Body="a Comments=[REDACTED]"', true],
  ['set PSK k Comments="a\\" PSKAscii="[REDACTED]"', true],
  ['set PSK k Comments="never closed PSKAscii=[REDACTED]', true],
  ['set PSK k comments="was \\"[REDACTED, changed]\\" at https://a:[REDACTED]@example.com"', false],
  ["# Password=[REDACTED]", false],
  ["set IPPolicy p SourceNetwork=redacted-hosts", false],
  ["set User bob Comments=[REDACTED] Password=real", false],
  ['set User bob Comments="was Password=[REDACTED]"', false],
])("%j sets the placeholder: %s", (command, expected) => {
  expect(setsPlaceholder(command)).toBe(expected);
});

test("a property's name tells whether it is secret", () => {
  const secret = ["PSKAscii", "password", "Password.0", "SNMPGetCommunity"];
  const others = ["PSK", "AuthKeyID", "MinPasswordLength", "HostKey", "Comments", ""];
  expect([...secret, ...others].filter(isSecretName)).toEqual(secret);
});

test.each(
  "PSKAsci PSKAcsii PSK_Asci PSKAs PSKHx PSK Pasword passwrod Passw0rd Passwordd Pasword.0 -pasword Pass Pwd XAuthPasswrd AuthPasphrase SharedSecert SharedScrt SNMPGetComunity PrivateKy AuthMD5Kye".split(
    " ",
  ),
)("the value of the misspelt %s is a secret", (name) => {
  const command = `set PSK k ${name}="open sesame" Type=ASCII`;
  expect(secretsIn(command)).toEqual(["open sesame"]);
  expect(redact(command)).toBe(`set PSK k ${name}="[REDACTED]" Type=ASCII`);
});

test("a name that is only like a secret's keeps its value", () => {
  const names = "PSK Comments Comm PasswordID PassMode Passive Bypass Security SSHKeys Broken Port Hex Metric".split(
    " ",
  );
  const command = `set IPsecTunnel t ${names.map((name) => `${name}=value1`).join(" ")}`;
  expect([redact(command), secretsIn(command)]).toEqual([command, []]);
});

test.each(["hq_key", "site-secret", "key1", "SiteKey"])("what is said of the PSK %s stays", (name) => {
  const text = `PSK ${name}: PSKAscii is masked in the backup`;
  expect(redact(`${text}\nPSK key: this is it`)).toBe(`${text}\nPSK key: [REDACTED]`);
});
