import { differingProperties } from "../compare/match.ts";
import { LOGGING, type PropertyDefinition } from "../schema/definition.ts";
import { kindOf, propertiesWhere, propertyOf } from "../schema/schema.ts";
import { ALL_ADDRESSES, formatNetworks } from "../sets/addresses.ts";
import { has, intersect, NOTHING, overlaps, type Ranges, subtract, unite } from "../sets/ranges.ts";
import { formatPath } from "../tree/path.ts";
import { itemsOf, textOf } from "../tree/properties.ts";
import type { ConfigObject, Configuration } from "../tree/tree.ts";
import { mention, mentionRule, pathOf } from "./mention.ts";
import { Catalogue, type Entry } from "./model/catalogue.ts";
import { InterfaceNumbers } from "./model/interface-numbers.ts";
import { compileNetwork, type Network } from "./model/network.ts";
import { CORE } from "./space/boxes.ts";
import { type Both, both } from "./traffic/suspects.ts";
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
  const risks = [...serverRisks(models), ...accountRisks(models, username), ...pathRisks(models)];
  return [...new Set(risks)].map(sentence);
}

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

function pathRisks(models: Both<Network>): string[] {
  const [before, after] = models;
  // Numbers the interfaces that only a server names.
  for (const model of models) listenedTo(model, CORE, "maybe");
  return before.numbers.names.flatMap((name, arrival) => {
    if (arrival === CORE) return [];
    const [old, current] = both(models, ({ admission }) => admission.on(arrival));
    const clients = intersect(listenedTo(before, arrival, "maybe"), old.passed);
    if (clients.length === 0) return [];
    const lost = ([was, is]: Both<Ranges>): Ranges => intersect(clients, subtract(was, is));
    const sides = ["sure", "maybe"] as const;
    const unheard = unite(sides.map((side) => lost(both(models, (model) => listenedTo(model, arrival, side)))));
    const blocked = unite([lost([old.passed, current.passed]), lost([current.dropped, old.dropped])]);
    const access = after.admission.accessOn(arrival).steps.find(({ sources }) => overlaps(sources, blocked));
    const cause = access ? `the Access rule ${mentionRule(access.entry)}` : "the routes or Access rules";
    const otherGateway = subtract(intersect(clients, regatewayed(models, arrival, clients)), blocked);
    const named = (sources: Ranges): string =>
      subtract(clients, sources).length === 0 && formatNetworks(sources).length > 3 ? "any address" : shown(sources);
    return [
      ...linkRisks(models, name),
      ...(unheard.length > 0 ? [`SSH management may no longer take ${named(unheard)} on ${name}`] : []),
      ...(blocked.length > 0 ? [`SSH from ${named(blocked)} on ${name} may now be dropped by ${cause}`] : []),
      ...(otherGateway.length > 0 ? [`Replies to SSH from ${named(otherGateway)} on ${name} take another route`] : []),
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
