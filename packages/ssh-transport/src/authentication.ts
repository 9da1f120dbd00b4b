import type { AnyAuthMethod, AuthenticationType, KeyboardInteractiveAuthMethod } from "ssh2";
import { addressOf } from "./diagnosis.ts";
import { printable, quote, SshError, serverSaid } from "./errors.ts";
import { readPrivateKey } from "./private-key.ts";
import { Agent, withSha2 } from "./signing.ts";
import type { LoginPlan, NextMethod, Transport } from "./transport.ts";
import type { Credentials } from "./types.ts";

const PASSWORD_QUESTION =
  /^(?:\(\S+@\S+\) )?(?:(?:please )?enter (?:your |the )?)?(?:\S+'s |(?:account|ldap|login|radius|ssh|unix|user) )?password(?: for (?:user )?\S+)? ?:?$/i;
const ANOTHER_SECRET = /one[- ]time|\bOTP\b|\bnew password/i;

const WRONG_PASSWORD =
  "the user name or password is wrong. It was tried once, so as not to lock the account. Check both, and that the account may use SSH.";
const WRONG_KEY =
  "the key was not accepted. Check the user name, that the public key is installed for that user, and that the server takes this key type.";
const SECOND_FACTOR = "it requires a second factor. Use an account that logs in with one password or key.";

function refuse(transport: Transport, username: string, why: string): false {
  const message = `${addressOf(transport.endpoint)} refused the login of ${quote(username)}: ${why}`;
  transport.end(new SshError("login-refused", message + serverSaid(transport.server.banner)));
  return false;
}

function unanswerable(question: string): string {
  return `it asked ${quote(question)}, which was not answered. Settle that with an interactive SSH client, or use an account that needs only a password or key.`;
}

function wrongMethod(method: string, offered: AuthenticationType[]): string {
  return `it does not take ${method} login, only ${quote(offered.join(", "))}. Enable it on the server, or use other credentials.`;
}

/**
 * Sends the password at once, which saves the round trip of asking for the server's methods. If the refusal does not
 * list "password", either the server has no such method, or it dropped the method because the password was wrong.
 * To tell which without a second wrong attempt, we connect again and ask for the methods first (`mustAsk`).
 */
function passwordLogin(
  transport: Transport,
  username: string,
  password: string,
  memory: { mustAsk: boolean },
): NextMethod {
  let spent = false;
  let interactive = false;
  let accepted = false;
  transport.client.on("change password", (question) => refuse(transport, username, unanswerable(question)));

  const prompt: KeyboardInteractiveAuthMethod["prompt"] = (title, instructions, _language, prompts, answer) => {
    const whole = [title, instructions, ...prompts.map((each) => each.prompt)].join("\n").trim();
    const lastLine = printable(whole.slice(whole.lastIndexOf("\n") + 1));
    const wantsPassword =
      prompts.length === 1 && !prompts[0]?.echo && PASSWORD_QUESTION.test(lastLine) && !ANOTHER_SECRET.test(whole);
    if (!wantsPassword) refuse(transport, username, unanswerable(whole));
    else if (spent) refuse(transport, username, accepted ? SECOND_FACTOR : WRONG_PASSWORD);
    else {
      spent = true;
      answer([password]);
    }
  };

  return (offered, partialSuccess) => {
    if (!offered) return memory.mustAsk ? { type: "none", username } : { type: "password", username, password };
    accepted ||= Boolean(partialSuccess) && (spent || !memory.mustAsk);
    spent ||= accepted || offered.includes("password");
    if (!spent && !memory.mustAsk) {
      memory.mustAsk = true;
      transport.startOver();
      return false;
    }
    // If the password was accepted, this only fetches the second factor's question, for the error message.
    if (!interactive && offered.includes("keyboard-interactive") && (accepted || !spent)) {
      interactive = true;
      return { type: "keyboard-interactive", username, prompt };
    }
    if (accepted) return refuse(transport, username, SECOND_FACTOR);
    return refuse(transport, username, spent ? WRONG_PASSWORD : wrongMethod("password", offered));
  };
}

function keyLogin(transport: Transport, method: AnyAuthMethod): NextMethod {
  let tried = false;
  return (offered, partialSuccess) => {
    if (!tried) {
      tried = true;
      return method;
    }
    if (partialSuccess) return refuse(transport, method.username, SECOND_FACTOR);
    const takesKeys = !offered || offered.includes("publickey");
    return refuse(transport, method.username, takesKeys ? WRONG_KEY : wrongMethod("key", offered));
  };
}

/** A private key is read here, before any connection. */
export function prepareAuthentication(username: string, credentials: Credentials): LoginPlan["start"] {
  switch (credentials.type) {
    case "password": {
      const memory = { mustAsk: false };
      return (transport) => passwordLogin(transport, username, credentials.password, memory);
    }
    case "privateKey": {
      const key = withSha2(readPrivateKey(credentials.key, credentials.passphrase));
      return (transport) => keyLogin(transport, { type: "publickey", username, key });
    }
    case "agent":
      return (transport) =>
        keyLogin(transport, { type: "agent", username, agent: new Agent(credentials.socketPath, transport.ended) });
  }
}
