import { defineSecret, revealSecret, SECRET_NAME } from "@pi-clavister/cos-client";
import { UsageError } from "../definition.ts";
import type { Alone, Work } from "../host.ts";

export const secret: Work = ({ operands: [name = "", type = "PSK"], options }, { secrets }): Alone => {
  if (!secrets)
    throw new UsageError("A secret is typed and shown only in Pi's terminal UI. Elsewhere, use {{env:NAME}}.");
  if (!SECRET_NAME.test(name) || !/^[A-Z]\w*$/i.test(type)) {
    throw new UsageError(
      "Give a name of letters, digits, _ . or -, and optionally a type such as User. The secret itself is asked for next.",
    );
  }
  return {
    async alone(output): Promise<undefined> {
      if ("show" in options) {
        const value = revealSecret(name);
        if (value === undefined) throw new UsageError("No secret has that name. Secrets last only until Pi ends.");
        await secrets.show(name, value);
        return void output.write({ output: `${name} was shown to you, and not saved.` });
      }
      const value = await secrets.ask(`Secret for {{secret:${name}}}, to be used in a ${type}`);
      if (value) defineSecret(name, type, value);
      output.write({
        output: value ? `{{secret:${name}}} is ready, for a ${type}, until Pi ends.` : "Nothing was stored.",
      });
    },
  };
};
