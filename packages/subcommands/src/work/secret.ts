import { ConfigError } from "@pi-clavister/config";
import { type KeptKey, type KeyRecord, KeyStore } from "@pi-clavister/config/keys";
import { defineSecret, FirewallError, revealSecret, SECRET_NAME } from "@pi-clavister/cos-client/core";
import { type Invocation, UsageError } from "../definition.ts";
import type { Alone, Host, Output, Work } from "../host.ts";

interface Call {
  host: Host;
  store: KeyStore;
  output: Output;
}

function firewallsOf({ owners, holders }: KeptKey): { belongsTo: string[]; writtenTo: string[] } {
  return { belongsTo: owners.map(({ name }) => name), writtenTo: holders.map(({ name }) => name) };
}

function describe({ name, type, keys: [newest, ...earlier] }: KeyRecord): string[] {
  const { belongsTo, writtenTo } = firewallsOf(newest);
  return [
    `${name} (${type}): made for ${belongsTo.join(", ")}; written to ${writtenTo.join(", ")}`,
    ...earlier.map((key, at) => `  earlier ${at + 1}: written to ${firewallsOf(key).writtenTo.join(", ")}`),
  ];
}

async function list({ store, output }: Call): Promise<void> {
  const records = await store.list();
  output.json.keys = records.map(({ name, type, keys: [newest, ...earlier] }) => ({
    name,
    type,
    ...firewallsOf(newest),
    earlier: earlier.map(firewallsOf),
  }));
  output.write({ output: records.flatMap(describe).join("\n") || "No keys are kept." });
}

async function findKey(store: KeyStore, name: string): Promise<KeyRecord> {
  const record = await store.read(name);
  if (record?.name === name) return record;
  throw new UsageError(
    'No key is kept under that name: "secret" alone lists them. A secret that you entered lasts only until Pi ends.',
  );
}

async function readKept({ host, store }: Call, name: string, earlier: number): Promise<string> {
  const key = (await findKey(store, name)).keys[earlier];
  if (!key) throw new UsageError('That key has fewer earlier values. "secret" alone lists them.');
  return store.reveal(name, key, host.signal);
}

async function show(call: Call, name: string, earlier: number): Promise<void> {
  const { host, output } = call;
  if (!host.secrets && host.actor !== "cli") {
    throw new UsageError("A secret is shown only in Pi's terminal UI, or by the clavister command in a shell.");
  }
  const value = (earlier === 0 ? revealSecret(name) : undefined) ?? (await readKept(call, name, earlier));
  if (host.secrets) {
    await host.secrets.show(name, value);
    output.write({ output: `${name} was shown to you, and not saved.` });
  } else {
    output.json.value = value;
    output.write({ output: value });
  }
}

async function forget({ store, output }: Call, name: string): Promise<void> {
  const [newest] = (await findKey(store, name)).keys;
  await store.forget(name);
  const holders = firewallsOf(newest).writtenTo.join(", ");
  output.write({ output: `Forgot ${name}. It stays on ${holders}, and {{random:${name}}} now makes a new key.` });
}

async function enter({ host: { secrets }, store, output }: Call, name: string, type: string): Promise<void> {
  if (!secrets) {
    throw new UsageError(
      "A secret is typed only in Pi's terminal UI. Elsewhere, use {{env:NAME}}. For a kept key, add --show or --forget.",
    );
  }
  if ((await store.read(name))?.name === name) {
    throw new UsageError("A kept key has that name. Use another name, or add --show or --forget.");
  }
  const value = await secrets.ask(`Secret for {{secret:${name}}}, to be used in a ${type}`);
  if (value) defineSecret(name, type, value);
  output.write({
    output: value ? `{{secret:${name}}} is ready, for a ${type}, until Pi ends.` : "Nothing was stored.",
  });
}

function chooseAction({ operands, options }: Invocation): (call: Call) => Promise<void> {
  const [name, type = "PSK"] = operands;
  const { earlier } = options;
  if ("show" in options && "forget" in options) throw new UsageError("--show cannot be used with --forget.");
  if (earlier !== undefined && !("show" in options && /^\d+$/.test(earlier))) {
    throw new UsageError("--earlier goes with --show, and takes a number such as 1.");
  }
  if (name === undefined && !("show" in options || "forget" in options)) return list;
  if (name === undefined || !SECRET_NAME.test(name) || !/^[A-Z]\w*$/i.test(type)) {
    throw new UsageError(
      "Give a name of letters, digits, _ . or -, and optionally a type such as User. Never type the secret itself here.",
    );
  }
  if ("show" in options) return (call) => show(call, name, Number(earlier ?? 0));
  return "forget" in options ? (call) => forget(call, name) : (call) => enter(call, name, type);
}

export const secret: Work = (invocation, host): Alone => {
  const action = chooseAction(invocation);
  return {
    async alone(output): Promise<undefined> {
      const store = new KeyStore((await host.fleet()).defaultPath, process.env);
      await action({ host, store, output }).catch((error: unknown) => {
        throw error instanceof ConfigError ? new FirewallError("not sent", error.code, error.message) : error;
      });
    },
  };
};
