import { differingProperties } from "../compare/match.ts";
import { LOGGING, type PropertyDefinition } from "../schema/definition.ts";
import { kindOf, propertiesWhere, propertyOf } from "../schema/schema.ts";
import { ALL_ADDRESSES, ALL_IPV4, formatNetworks, holdsWholeFamily, PRIVATE } from "../sets/addresses.ts";
import { has, intersect, NOTHING, overlaps, type Ranges, sizeOf, subtract, unite } from "../sets/ranges.ts";
import { formatPath } from "../tree/path.ts";
import { itemsOf, textOf } from "../tree/properties.ts";
import type { ConfigObject, Configuration } from "../tree/tree.ts";
import { mention, mentionRule, pathOf } from "./mention.ts";
import { Catalogue, type Entry } from "./model/catalogue.ts";
import { InterfaceNumbers } from "./model/interface-numbers.ts";
import { routedAddresses } from "./model/internet.ts";
import { compileNetwork, type Network } from "./model/network.ts";
import { CORE } from "./space/boxes.ts";
import { type Both, both } from "./traffic/both.ts";
import type { Risk } from "./types.ts";
import { sentence, someOf } from "./words.ts";

const SSH = "RemoteMgmtSSH";

/** Tells the properties of a type whose edits are no risk by themselves. */
type Harmless = (property: string, definition: PropertyDefinition) => boolean;

const isNote: Harmless = (_, { bearing }) => bearing === "note";
/** A server's interface and network are judged by their effect. */
const ofServer: Harmless = (property, definition) =>
  isNote(property, definition) || ["Name", "Interface", "Network"].includes(property) || property in LOGGING;
const ofSettings: Harmless = (_, { isOfSsh }) => !isOfSsh;
/** So are an interface's addresses and routes. What a tunnel carries is not. */
const ofInterface: Harmless = (property, definition) =>
  isNote(property, definition) ||
  property === "Name" ||
  (definition.bearing === "routing" && definition.target === "address" && property !== "LocalNetwork");

const shown = (addresses: Ranges): string => someOf(formatNetworks(addresses), 3);

/** What in a change may cut SSH management, one sentence each. We do not know where the administrator connects from. */
export function managementRisks(
  before: Configuration,
  after: Configuration,
  { username }: { username: string },
): string[] {
  const numbers = new InterfaceNumbers();
  const models = both([before, after], (configuration) => compileNetwork(new Catalogue(configuration), numbers));
  return risksToManagement(models, username).map(({ text }) => text);
}

export function risksToManagement(models: Both<Network>, username: string): Risk[] {
  const ours = [...serverRisks(models), ...accountRisks(models, username)].map(toLogin);
  const distinct = new Map([...ours, ...pathRisks(models)].map((risk) => [risk.text, risk]));
  return [...distinct.values()].map(({ kind, text }) => ({ kind, text: sentence(text) }));
}

const toLogin = (text: string): Risk => ({ kind: "login", text });

function counterpart({ catalogue }: Network, { object, name, parent }: Entry): Entry | undefined {
  if (kindOf(object.type) === "interface") return catalogue.find("interface", name);
  return catalogue
    .ofType((type) => type === object.type)
    .find((other) => other.name === name && other.parent?.name === parent?.name);
}

/** How an object was removed, disabled or edited. Values are left out, since some are secrets. */
function fateOf(entry: Entry, after: Network, isHarmless: Harmless): string | undefined {
  const other = counterpart(after, entry);
  if (!other || other.off) return other ? "is disabled" : "is removed";
  const edited = differingProperties(entry.object, other.object).filter(
    (property) => !isHarmless(property, propertyOf(entry.object.type, property)),
  );
  return edited.length > 0 ? `gets another ${edited.join(", ")}` : undefined;
}

function serverRisks([before, after]: Both<Network>): string[] {
  const servers = before.catalogue.enabled(SSH);
  const keys = ["SSHHostKey", "RemoteMgmtSettings"].flatMap((type) => before.catalogue.enabled(type));
  return [...servers, ...keys].flatMap((entry) => {
    const fate = fateOf(entry, after, entry.object.type === "RemoteMgmtSettings" ? ofSettings : ofServer);
    return fate ? `${formatPath(pathOf(entry))} ${fate}` : [];
  });
}

function accountRisks([before, after]: Both<Network>, username: string): string[] {
  const databases = before.catalogue.enabled(SSH).map(({ object }) => textOf(object, "LocalUserDatabase"));
  const serves = (name: string | undefined): boolean =>
    databases.length === 0 || databases.some((each) => (each ?? name) === name);
  const accounts = before.catalogue
    .enabled("User")
    .filter(({ name, parent }) => name.toLowerCase() === username.toLowerCase() && serves(parent?.name));
  return accounts.flatMap((account) => {
    const keyNames = itemsOf(account.object, "SSHKeys");
    const keys = before.catalogue
      .enabled((type) => kindOf(type) === "ssh-key")
      .filter(({ name }) => keyNames.includes(name));
    return [account, ...keys].flatMap((entry) => {
      const fate = fateOf(entry, after, isNote);
      return fate ? `The ${entry === account ? "account" : "SSH key"} ${mention(entry)} ${fate}` : [];
    });
  });
}

/** The sources that the SSH servers take on an interface. Without any in the file, every source may be one. */
function listenedTo({ catalogue, resolver }: Network, arrival: number, side: "sure" | "maybe"): Ranges {
  const servers = catalogue.enabled(SSH);
  if (catalogue.ofType(SSH).length === 0 && catalogue.configuration.source === "script") return ALL_ADDRESSES;
  const text = (object: ConfigObject, property: string): string => textOf(object, property) ?? "";
  const here = servers.filter(({ object }) => has(resolver.interfaces(text(object, "Interface"))[side], arrival));
  return unite(here.map(({ object }) => resolver.addresses(text(object, "Network"))[side]));
}

function pathRisks(models: Both<Network>): Risk[] {
  const [before, after] = models;
  // Numbers the interfaces that only a server names.
  for (const model of models) listenedTo(model, CORE, "maybe");
  return before.numbers.names.flatMap((name, arrival) => {
    if (arrival === CORE) return [];
    const [old, current] = both(models, ({ admission }) => admission.on(arrival));
    const clients = intersect(listenedTo(before, arrival, "maybe"), old.passed);
    if (clients.length === 0) return [];
    const isOpenToAll = holdsWholeFamily(listenedTo(before, arrival, "maybe"));
    const lost = ([was, is]: Both<Ranges>): Ranges => intersect(clients, subtract(was, is));
    const sides = ["sure", "maybe"] as const;
    const unheard = unite(sides.map((side) => lost(both(models, (model) => listenedTo(model, arrival, side)))));
    // A private address that came in by the default route, and now has a place of its own, was never a client there.
    const forged = intersect(subtract(PRIVATE, routedAddresses(before)), routedAddresses(after));
    const strangers = isOpenToAll ? forged : NOTHING;
    const blocked = subtract(
      unite([lost([old.passed, current.passed]), lost([current.dropped, old.dropped])]),
      strangers,
    );
    const access = after.admission.accessOn(arrival).steps.find(({ sources }) => overlaps(sources, blocked));
    const cause = access ? `the Access rule ${mentionRule(access.entry)}` : "the routes or Access rules";
    const otherGateway = subtract(
      intersect(clients, regatewayed(models, arrival, clients)),
      unite([blocked, strangers]),
    );
    const named = (sources: Ranges): string =>
      subtract(clients, sources).length === 0 && formatNetworks(sources).length > 3 ? "any address" : shown(sources);
    // We may be any client that the server lists, or that is on the interface's own networks.
    const likely = isOpenToAll ? intersect(clients, routedAddresses(before)) : clients;
    const riskTo = (sources: Ranges, say: (who: string) => string): Risk[] => {
      if (sources.length === 0) return [];
      const isOurs = overlaps(sources, likely) || sizeOf(sources) * 2 > sizeOf(intersect(clients, ALL_IPV4));
      return [{ kind: isOurs ? "login" : "management", text: say(`${named(sources)} on ${name}`) }];
    };
    return [
      ...linkRisks(models, name).map(toLogin),
      ...riskTo(unheard, (who) => `SSH management may no longer take ${who}`),
      ...riskTo(blocked, (who) => `SSH from ${who} may now be dropped by ${cause}`),
      ...riskTo(otherGateway, (who) => `Replies to SSH from ${who} take another route`),
    ];
  });
}

/** The clients whose replies leave through another interface or gateway. */
function regatewayed(models: Both<Network>, arrival: number, clients: Ranges): Ranges {
  const stretches = models.flatMap(({ routing }) =>
    routing.tableOf(arrival).stretches.filter(({ addresses }) => overlaps(addresses, clients)),
  );
  return unite(
    stretches.map(({ addresses: [start = 0] }) => {
      const [old, current] = both(models, ({ routing, resolver }) => {
        const { addresses, route } = routing.tableOf(arrival).lookUp(start);
        const gateway = route?.gateway === undefined ? undefined : resolver.addresses(route.gateway).sure;
        return { addresses, hop: `${route?.exit} ${gateway?.length === 0 ? route?.gateway : gateway}` };
      });
      return old.hop === current.hop ? NOTHING : intersect(old.addresses, current.addresses);
    }),
  );
}

/** Changes to an interface, to its address, and to those that it runs over. */
function linkRisks(models: Both<Network>, name: string): string[] {
  const [before, after] = models;
  const risks: string[] = [];
  const names = new Set([name]);
  for (const each of names) {
    const entry = before.catalogue.find("interface", each);
    if (!entry || entry.off) continue;
    const carriers = propertiesWhere(entry.object.type, ({ isCarrier }) => isCarrier);
    for (const base of carriers.flatMap((property) => itemsOf(entry.object, property))) names.add(base);
    const fate = fateOf(entry, after, ofInterface);
    if (fate) risks.push(`The interface ${each}, which may carry SSH management, ${fate}`);
    const other = counterpart(after, entry);
    if (!other || each !== name) continue;
    const [old, current] = both([entry, other], ({ object }, side) => {
      const lists = propertiesWhere(object.type, ({ isOwnAddress }) => isOwnAddress).flatMap(
        (key) => textOf(object, key) ?? [],
      );
      return unite(lists.map((list) => models[side].resolver.addresses(list).sure));
    });
    const gone = subtract(old, current);
    if (gone.length > 0) risks.push(`The interface ${each} loses the address ${shown(gone)}`);
  }
  return risks;
}
