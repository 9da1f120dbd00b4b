import { join } from "node:path";
import { lacks, startSshd, writeSettings } from "@pi-clavister/test-kit";
import { expect, test } from "vitest";
import { Firewall } from "../src/index.ts";
import { failureOf } from "./rig.ts";

test.skipIf(lacks("sshd", "ssh-keygen"))(
  "a host that is not a cOS Core is quoted, and nothing is typed at its shell",
  async () => {
    await using sshd = await startSshd({ config: [`ForceCommand printf 'Welcome to Linux\\nops@web1:~$ '; cat`] });
    const path = join(sshd.directory, "clavister.json");
    writeSettings(
      path,
      { ...sshd, admin: { username: sshd.username } },
      { auth: { type: "privateKey", privateKeyPath: "client" } },
    );
    const error = await failureOf(new Firewall(path).run({ command: "stats" }));
    expect(error).toMatchObject({ outcome: "not sent", code: "not-cos-core" });
    expect(error.report.output).toMatch(/Welcome to Linux\nops@web1:~\$$/);
  },
);
