import { textOf } from "../tree/properties.ts";
import { type ConfigObject, type Configuration, nameOf, sameValue } from "../tree/tree.ts";

function childOf(parent: ConfigObject | undefined, type: string, name: string | undefined): ConfigObject | undefined {
  return parent?.children.find((child) => child.type === type && nameOf(child) === name);
}

/**
 * Gives an older configuration the SSH account as it is now, since going back to its old secret would lock us out.
 * True if that changed it.
 */
export function keepLogin(
  older: Configuration,
  current: Configuration,
  username: string,
  by: "password" | "key",
): boolean {
  const property = by === "password" ? "Password" : "SSHKeys";
  const management = current.root.children.filter(({ type }) => type === "RemoteMgmtSSH");
  let isKept = false;
  for (const name of new Set(management.map((object) => textOf(object, "LocalUserDatabase") ?? "AdminUsers"))) {
    const database = childOf(current.root, "LocalUserDatabase", name);
    const user = childOf(database, "User", username);
    const oldDatabase = childOf(older.root, "LocalUserDatabase", name);
    const oldUser = childOf(oldDatabase, "User", username);
    const secret = user?.properties[property];
    if (!database || !user || (oldUser && (!secret || sameValue(oldUser.properties[property], secret)))) continue;
    if (oldUser && secret) oldUser.properties[property] = secret;
    else if (oldDatabase) oldDatabase.children.push(user);
    else older.root.children.push({ ...database, children: [user] });
    isKept = true;
  }
  return isKept;
}
