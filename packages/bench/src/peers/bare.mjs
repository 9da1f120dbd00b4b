// The least that a script can do to run one command. It is JavaScript so that it pays for no type stripping.
import ssh2 from "ssh2";

const [port, username, command = ""] = process.argv.slice(2);
const client = new ssh2.Client().on("ready", () =>
  client.shell((_error, channel) => {
    let text = "";
    channel.on("data", (/** @type {Buffer} */ chunk) => {
      text += chunk;
      if (!text.endsWith(":/> ")) return;
      if (!text.includes(command)) return channel.write(`${command}\r`);
      console.log(text);
      client.end();
    });
  }),
);
client
  .connect({ host: "127.0.0.1", port: Number(port), username, password: process.env.FIREWALL_PASSWORD })
  .setNoDelay(true);
