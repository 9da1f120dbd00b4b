import { expect, test } from "vitest";
import { connectSsh } from "../src/index.ts";
import { failure, PASSWORD, startMock } from "./servers.ts";

const hidden = (prompt) => [{ prompt, echo: false }];

/** Asks each round of questions in turn, then accepts. A `partial` server takes the password as a first factor. */
async function startInteractive(rounds, { partial = false, instructions = "" } = {}) {
  const answers = [];
  const authenticate = (request) => {
    if (request.method === "none") return request.reject([partial ? "password" : "keyboard-interactive"]);
    if (request.method !== "keyboard-interactive") return request.reject(["keyboard-interactive"], partial);
    const ask = ([round, ...rest]) => {
      if (!round) return request.accept();
      request.prompt(round, "", instructions, (replies) => {
        if (!Array.isArray(replies)) return;
        answers.push(...replies);
        ask(rest);
      });
    };
    ask(rounds);
  };
  return Object.assign(await startMock({ authenticate }), { answers });
}

test("a password login is the first and only attempt", async () => {
  await using server = await startMock();
  (await connectSsh(server.options)).close();
  expect(server.attempts).toEqual(["password"]);
});

test("a rejected password is not tried again when the server then withdraws that method", async () => {
  let guesses = 0;
  const withdrawnFrom = new Set();
  const authenticate = (request, client) => {
    if (request.method === "password") {
      guesses++;
      withdrawnFrom.add(client);
    }
    if (request.method === "keyboard-interactive") {
      request.prompt(hidden("Password: "), () => {
        guesses++;
        request.reject();
      });
    } else request.reject(withdrawnFrom.has(client) ? ["keyboard-interactive"] : ["password", "keyboard-interactive"]);
  };
  await using server = await startMock({ authenticate });
  expect(await failure(connectSsh(server.options), "login-refused")).toContain("tried once");
  expect(guesses).toBe(1);
});

test("a wrong password is tried once although keyboard-interactive is offered too", async () => {
  await using server = await startMock({ banner: "Account\x07 \x1b[31mlocked" });
  const credentials = { type: "password", password: "not-this-one" };
  const message = await failure(connectSsh({ ...server.options, credentials }), "login-refused");
  expect(message).toMatch(/tried once.*"Account locked"/);
  expect(message).not.toContain("not-this-one");
  expect(server.attempts).toEqual(["password"]);
});

test.each([
  "Password: ",
  "admin@fw's password:",
  "(admin@fw) Password:",
  "Password for newton@fw: ",
  "Hi\nEnter password:",
])("a keyboard-interactive server gets the password for %j and nothing for an empty round", async (prompt) => {
  await using server = await startInteractive([hidden(prompt), []]);
  (await connectSsh(server.options)).close();
  expect(server.answers).toEqual([PASSWORD]);
});

test.each([
  [hidden("OTP: ")],
  [hidden("One-time password: ")],
  [hidden("New password: ")],
  [hidden("(current) UNIX password: ")],
  [[{ prompt: "Password: ", echo: true }]],
  [[...hidden("Token: "), ...hidden("Password: ")]],
])("the question %j is quoted and not answered", async (round) => {
  await using server = await startInteractive([round]);
  expect(await failure(connectSsh(server.options), "login-refused")).toContain(round[0].prompt.trim());
  expect(server.answers).toEqual([]);
});

test("instructions that ask for another secret withhold the password", async () => {
  await using server = await startInteractive([hidden("Password:")], { instructions: "Type your OTP" });
  expect(await failure(connectSsh(server.options), "login-refused")).toContain("Type your OTP");
  expect(server.answers).toEqual([]);
});

test.each([
  ["Password: ", "tried once"],
  ["Verification code: ", '"Verification code:"'],
])("the password is not given again to %j", async (prompt, expected) => {
  await using server = await startInteractive([hidden("Password: "), hidden(prompt)]);
  expect(await failure(connectSsh(server.options), "login-refused")).toContain(expected);
  expect(server.answers).toEqual([PASSWORD]);
});

test.each([
  ["Code: ", '"Code:"'],
  ["Password: ", "second factor"],
])("a second factor that asks %j does not get the accepted password", async (prompt, expected) => {
  await using server = await startInteractive([hidden(prompt)], { partial: true });
  expect(await failure(connectSsh(server.options), "login-refused")).toContain(expected);
  expect(server.answers).toEqual([]);
});

test("a demand to change the password is quoted", async () => {
  await using server = await startMock({
    authenticate: (request) =>
      request.method === "none" ? request.reject(["password"]) : request.requestChange("It has expired", () => {}),
  });
  expect(await failure(connectSsh(server.options), "login-refused")).toContain('"It has expired"');
});

test("a server that takes no password says what it takes", async () => {
  await using server = await startMock({ authenticate: (request) => request.reject(["publickey"]) });
  expect(await failure(connectSsh(server.options), "login-refused")).toContain('only "publickey"');
});

test.each([
  ["login-refused", (request) => request.reject(["password"])],
  ["link-lost", (_request, client) => client.end()],
  ["cancelled", (_request, _client, cancel) => cancel.abort()],
])("a login that ends as %s after the password left says so", async (code, answer) => {
  const cancel = new AbortController();
  await using server = await startMock({ authenticate: (request, client) => answer(request, client, cancel) });
  const error = await connectSsh({ ...server.options, signal: cancel.signal }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code, passwordSent: true });
  expect(error.message).toContain(code === "login-refused" ? "is wrong" : "not known whether it was right");
});

test("a password that left on the first of two connections is remembered", async () => {
  await using server = await startMock({
    authenticate: (request) => request.reject(["keyboard-interactive"]),
    onClient: (client) => server.attempts.length > 0 && client.end(),
  });
  await expect(connectSsh(server.options)).rejects.toMatchObject({ code: "link-lost", passwordSent: true });
});

test("a link that ends after the handshake, before the password left, says that none was sent", async () => {
  await using server = await startMock({ onClient: (client) => client.on("handshake", () => client.end()) });
  await expect(connectSsh(server.options)).rejects.toMatchObject({ code: "link-lost", passwordSent: false });
  expect(server.attempts).toEqual([]);
});
