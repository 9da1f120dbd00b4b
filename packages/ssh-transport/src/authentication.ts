import type { AnyAuthMethod, AuthenticationType, KeyboardInteractiveAuthMethod } from "ssh2";
import { addressOf } from "./diagnosis.ts";
import { printable, quote, SshError, serverSaid } from "./errors.ts";
import type { Link, Login, NextMethod } from "./link.ts";
import { readPrivateKey } from "./private-key.ts";
import { Agent, withSha2 } from "./signing.ts";
import type { Credentials } from "./types.ts";

const PASSWORD_QUESTION =
  /^(?:\(\S+@\S+\) )?(?:(?:please )?enter (?:your |the )?)?(?:\S+'s |(?:account|ldap|login|radius|ssh|unix|user) )?password(?: for (?:user )?\S+)? ?:?$/i;
const ANOTHER_SECRET = /one[- ]time|\bOTP\b|\bnew password/i;

const WRONG_PASSWORD =
  "the user name or password is wrong. It was tried once, so as not to lock the account. Check both, and that the account may use SSH.";
const WRONG_KEY =
  "the key was not accepted. Check the user name, that the public key is installed for that user, and that the server takes this key type.";
const SECOND_FACTOR = "it requires a second factor. Use an account that logs in with one password or key.";

function refuse(link: Link, username: string, why: string): false {
  const message = `${addressOf(link.target)} refused the login of ${quote(username)}: ${why}`;
  link.end(new SshError("login-refused", message + serverSaid(link.server.banner)));
  return false;
}

function unanswerable(question: string): string {
  return `it asked ${quote(question)}, which was not answered. Settle that with an interactive SSH client, or use an account that needs only a password or key.`;
}

function wrongMethod(method: string, offered: AuthenticationType[]): string {
  return `it does not take ${method} login, only ${quote(offered.join(", "))}. Enable it on the server, or use other credentials.`;
}

/**
 * The password goes first, which saves the round trip of asking for the methods. If the refusal does not list that
 * method, the server either never had it or has withdrawn it after a wrong guess. A new connection that asks tells which.
 */
function passwordLogin(link: Link, username: string, password: string, memory: { mustAsk: boolean }): NextMethod {
  let spent = false;
  let interactive = false;
  let accepted = false;
  link.client.on("change password", (question) => refuse(link, username, unanswerable(question)));

  const prompt: KeyboardInteractiveAuthMethod["prompt"] = (title, instructions, _language, prompts, answer) => {
    const whole = [title, instructions, ...prompts.map((each) => each.prompt)].join("\n").trim();
    const lastLine = printable(whole.slice(whole.lastIndexOf("\n") + 1));
    const wantsPassword =
      prompts.length === 1 && !prompts[0]?.echo && PASSWORD_QUESTION.test(lastLine) && !ANOTHER_SECRET.test(whole);
    if (!wantsPassword) refuse(link, username, unanswerable(whole));
    else if (spent) refuse(link, username, accepted ? SECOND_FACTOR : WRONG_PASSWORD);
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
      link.startOver();
      return false;
    }
    // After an accepted password this only learns the next question, to quote it.
    if (!interactive && offered.includes("keyboard-interactive") && (accepted || !spent)) {
      interactive = true;
      return { type: "keyboard-interactive", username, prompt };
    }
    if (accepted) return refuse(link, username, SECOND_FACTOR);
    return refuse(link, username, spent ? WRONG_PASSWORD : wrongMethod("password", offered));
  };
}

function keyLogin(link: Link, method: AnyAuthMethod): NextMethod {
  let tried = false;
  return (offered, partialSuccess) => {
    if (!tried) {
      tried = true;
      return method;
    }
    if (partialSuccess) return refuse(link, method.username, SECOND_FACTOR);
    const takesKeys = !offered || offered.includes("publickey");
    return refuse(link, method.username, takesKeys ? WRONG_KEY : wrongMethod("key", offered));
  };
}

/** A private key is read here, before any connection. */
export function prepareAuthentication(username: string, credentials: Credentials): Login["start"] {
  switch (credentials.type) {
    case "password": {
      const memory = { mustAsk: false };
      return (link) => passwordLogin(link, username, credentials.password, memory);
    }
    case "privateKey": {
      const key = withSha2(readPrivateKey(credentials.key, credentials.passphrase));
      return (link) => keyLogin(link, { type: "publickey", username, key });
    }
    case "agent":
      return (link) =>
        keyLogin(link, { type: "agent", username, agent: new Agent(credentials.socketPath, link.ended) });
  }
}
