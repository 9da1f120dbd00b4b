import { expect, test } from "vitest";
import { Policy } from "../../src/policy/index.ts";
import { rule, site } from "./site.ts";

const ENDS = "2027-04-14T18:55:17Z";
const PEM = `-----BEGIN CERTIFICATE-----
MIIBMDCB46ADAgECAhQ4weEqNuL0sAkYOzabxtvLRG6fXzAFBgMrZXAwDjEMMAoG
A1UEAwwDdnBuMB4XDTI3MDEwNDE4NTUxN1oXDTI3MDQxNDE4NTUxN1owDjEMMAoG
A1UEAwwDdnBuMCowBQYDK2VwAyEAjNxNRb9kdBP5x9iP+J2aA4jS+sf8QAvE3qaT
caZqiwijUzBRMB0GA1UdDgQWBBSp2pAsqpiP1xONh++Rhj+Icb61FzAfBgNVHSME
GDAWgBSp2pAsqpiP1xONh++Rhj+Icb61FzAPBgNVHRMBAf8EBTADAQH/MAUGAytl
cANBACGV2j/7PkMlCOTpiml3SAX5iuYtUvcDjhwthEUjgA1R6hOsHnAj2svau9Bm
EhEFtPeZYg2mmGezyjMy2TNClAY=
-----END CERTIFICATE-----`;
const DUMMY = `-----BEGIN CERTIFICATE-----
MIIBPDCB76ADAgECAhRAQMcKDnQUXIWh6c1ZM7Qg1u3KujAFBgMrZXAwFDESMBAG
A1UEAwwJQW5vbnltb3VzMB4XDTI3MDEwNDE4NTUxN1oXDTI3MDQxNDE4NTUxN1ow
FDESMBAGA1UEAwwJQW5vbnltb3VzMCowBQYDK2VwAyEAhoc5vdqWLCCz69Mx32XT
pPrqZE6Rh0whMU1iMRPO42WjUzBRMB0GA1UdDgQWBBTJm0zg4me06S/Hy3QsGPcR
SBEfkjAfBgNVHSMEGDAWgBTJm0zg4me06S/Hy3QsGPcRSBEfkjAPBgNVHRMBAf8E
BTADAQH/MAUGAytlcANBAOJJnRcxscqlK6ZupzH34ZXqMWpDZBYUBw5+WWt/5/HX
icw1XZ0V9cEtwG5xXcX3elvPKfUdoxSyh+nbkhjwxg4=
-----END CERTIFICATE-----`;
const BODY = PEM.replace(/-----.*-----|\n/g, "");

function withCertificate(data, more = "") {
  const configuration = site(`add Certificate vpn ${more}`);
  if (data) configuration.root.children.at(-1).properties.CertificateData = data;
  return configuration;
}
const expired = (configuration, now) =>
  new Policy(configuration, { now: now && new Date(now) }).audit({ kinds: ["expired"] });

test.each([
  ["PEM", PEM],
  ["PEM on one line", PEM.replaceAll("\n", " ")],
  ["a chain", `${PEM}\n${PEM}`],
  ["base64", BODY],
  ["base64 twice", btoa(BODY)],
  ["PEM in base64", btoa(PEM)],
])("a certificate's end is read from %s", (_, data) => {
  expect(new Policy(withCertificate(data)).certificates()).toMatchObject([
    { name: "vpn", state: "read", ends: new Date(ENDS) },
  ]);
});

test.each([
  ["2027-03-15T18:55:16Z", []],
  ["2027-03-15T18:55:17Z", [{ severity: "medium", detail: "Expires on 2027-04-14." }]],
  [
    "2027-04-14T18:55:18Z",
    [{ severity: "high", detail: "Expired on 2027-04-14.", fix: expect.stringMatching(/renew/) }],
  ],
  [undefined, []],
])("a certificate is judged at %s", (now, findings) => {
  expect(expired(withCertificate(PEM), now)).toMatchObject(findings);
});

test.each(["?", "AAAA", BODY.slice(0, 200)])("the data %s leaves a certificate undecided", (data) => {
  expect(expired(withCertificate(data), "2030-01-01")).toMatchObject([{ kind: "undecided", name: "vpn" }]);
  expect(new Policy(withCertificate(data)).audit({ kinds: ["shadowed"] })).toEqual([]);
});

test("a bare name, a dummy and a disabled certificate are not judged", () => {
  const configurations = [withCertificate(), withCertificate(DUMMY), withCertificate(PEM, "-disable")];
  expect(configurations.flatMap((each) => expired(each, "2030-01-01"))).toEqual([]);
  expect(configurations.flatMap((each) => new Policy(each).certificates())).toMatchObject([
    { state: "absent" },
    { state: "absent" },
  ]);
});

test("an enabled rule has expired once its schedule's last day is over", () => {
  const configuration = site(
    "add ScheduleProfile fair EndDate=2027-02-01",
    rule("visitor", "Schedule=fair"),
    rule("off", "Schedule=fair -disable"),
    rule("detour", "Schedule=fair", "RoutingRule"),
  );
  expect(expired(configuration, "2027-02-01T23:00")).toEqual([]);
  expect(expired(configuration, "2027-02-02T00:00")).toMatchObject([
    { name: "visitor", severity: "low", detail: "Its schedule fair ended on 2027-02-01." },
    { name: "detour" },
  ]);
});
