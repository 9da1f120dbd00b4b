import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";

export interface AccountOptions {
  /** The tail of its sudoers rule, such as "NOPASSWD: ALL". */
  sudo?: string;
  shell?: string;
}

export interface Account extends Disposable {
  name: string;
  /** Awkward on purpose. */
  password: string;
  setPassword(next: string): void;
  expirePassword(): void;
  joinGroup(group: string): void;
}

/** The account files have one lock for the whole machine, and its tools give up rather than wait. */
function editAccounts(args: string[]): void {
  // After a plain `su`, root's path lacks them.
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  execFileSync("flock", ["/etc/login.defs", ...args], { stdio: "pipe", env });
}

function hashOf(password: string): string {
  return execFileSync("openssl", ["passwd", "-6", "-stdin"], { input: password, encoding: "utf8" }).trim();
}

/** A throw-away account on this machine. Needs root. */
export function createAccount({ sudo, shell = "/bin/sh" }: AccountOptions = {}): Account {
  const name = `pissh${randomBytes(5).toString("hex")}`;
  const password = `pä'ss $${randomBytes(6).toString("hex")}\\"`;
  // A random id, so that no other run's account or leftover process shares it.
  const uid = String(100_000_000 + randomBytes(3).readUIntBE(0, 3));
  editAccounts(["useradd", "-l", "-M", "-N", "-u", uid, "-d", "/", "-s", shell, "-p", hashOf(password), name]);
  const dropIn = `/etc/sudoers.d/${name}`;
  const account: Account = {
    name,
    password,
    setPassword: (next): void => editAccounts(["usermod", "-p", hashOf(next), name]),
    expirePassword: (): void => editAccounts(["chage", "-d", "0", name]),
    joinGroup: (group): void => editAccounts(["usermod", "-aG", group, name]),
    [Symbol.dispose](): void {
      rmSync(dropIn, { force: true });
      editAccounts(["userdel", "-f", name]);
    },
  };
  const defaults = `Defaults:${name} timestamp_timeout=0, !lecture, !fqdn, !mail_no_user`;
  try {
    writeFileSync(dropIn, `${defaults}\n${sudo ? `${name} ALL=(root) ${sudo}\n` : ""}`, { mode: 0o440 });
  } catch (error) {
    account[Symbol.dispose]();
    throw error;
  }
  return account;
}
