import type { AnyAuthMethod, AuthenticationType, KeyboardInteractiveAuthMethod } from "ssh2";
import { addressOf } from "./diagnosis.ts";
import { printable, quote, SshError, serverSaid } from "./errors.ts";
import { readPrivateKey } from "./private-key.ts";
import { Agent, offersOf } from "./signing.ts";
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

const PASSWORD_IN_DOUBT = "The password had been sent, and it is not known whether it was right.";

/** What outlasts one connection of a password login. */
interface PasswordMemory {
  mustAsk: boolean;
  sent: boolean;
}

export interface Authentication extends Pick<LoginPlan, "start"> {
  /** Adds what the login knows to a failure, whichever part of the connection reported it. */
  explain(error: SshError): SshError;
}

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
function passwordLogin(transport: Transport, username: string, password: string, memory: PasswordMemory): NextMethod {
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
    if (!offered && memory.mustAsk) return { type: "none", username };
    if (!offered) {
      memory.sent = true;
      return { type: "password", username, password };
    }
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

function explainPassword(error: SshError, { sent }: PasswordMemory): SshError {
  if (!sent) return error;
  const message = error.code === "login-refused" ? error.message : `${error.message} ${PASSWORD_IN_DOUBT}`;
  return new SshError(error.code, message, { offered: error.offered, passwordSent: true });
}

function keyLogin(transport: Transport, username: string, methods: AnyAuthMethod[]): NextMethod {
  const untried = [...methods];
  return (offered, partialSuccess) => {
    if (partialSuccess) return refuse(transport, username, SECOND_FACTOR);
    if (offered && !offered.includes("publickey")) return refuse(transport, username, wrongMethod("key", offered));
    return untried.shift() ?? refuse(transport, username, WRONG_KEY);
  };
}

function explainAgent(error: SshError, keyCount: number): SshError {
  if (keyCount < 2 || (error.code !== "login-refused" && error.code !== "link-lost")) return error;
  const fix = `ssh-agent holds ${keyCount} keys, and a server allows only a few tries. To offer just one, put its fingerprint from "ssh-add -l" in "keySha256", beside "type": "agent".`;
  return new SshError(error.code, `${error.message} ${fix}`);
}

/** A private key is read here, before any connection. */
export function prepareAuthentication(username: string, credentials: Credentials): Authentication {
  switch (credentials.type) {
    case "password": {
      const memory = { mustAsk: false, sent: false };
      return {
        start: (transport): NextMethod => passwordLogin(transport, username, credentials.password, memory),
        explain: (error): SshError => explainPassword(error, memory),
      };
    }
    case "privateKey": {
      const keys = offersOf([readPrivateKey(credentials.key, credentials.passphrase)]);
      const methods = keys.map((key): AnyAuthMethod => ({ type: "publickey", username, key }));
      return {
        start: (transport): NextMethod => keyLogin(transport, username, methods),
        explain: (error): SshError => error,
      };
    }
    case "agent": {
      let agent: Agent | undefined;
      return {
        start(transport): NextMethod {
          agent = new Agent(credentials.socketPath, credentials.keySha256, transport.ended);
          return keyLogin(transport, username, [{ type: "agent", username, agent }]);
        },
        explain: (error): SshError => explainAgent(error, agent?.keyCount ?? 0),
      };
    }
  }
}
