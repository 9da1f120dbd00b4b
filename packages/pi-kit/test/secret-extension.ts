import { promptSecret } from "../src/index.ts";

export default function (pi) {
  pi.registerCommand("secret", {
    async handler(timeout, ctx) {
      const title = "A title that is too long for one line of a narrow terminal";
      const secret = await promptSecret(ctx, title, { timeoutMs: Number(timeout) });
      ctx.ui.notify(`${timeout} gave ${secret && Buffer.from(secret).toString("hex")}.`);
    },
  });
}
