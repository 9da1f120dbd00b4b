import { Cluster } from "./cluster.ts";
import { quote } from "./command-line.ts";
import { resolveSettings, type SimulatorOptions } from "./options.ts";
import { Server, type Simulator } from "./simulator.ts";

type NodeOptions = Pick<SimulatorOptions, "name" | "port" | "intercept">;

export interface PairOptions extends Omit<SimulatorOptions, "port"> {
  /** What differs between the nodes. Their names are `<name>-a` and `<name>-b` by default. */
  master?: NodeOptions;
  slave?: NodeOptions;
}

export interface SimulatedPair extends AsyncDisposable {
  readonly master: Simulator;
  readonly slave: Simulator;
  /** While false, each node activates, commits and rolls back alone. */
  synchronised: boolean;
  /** Makes the inactive node the active one. */
  failOver(): void;
  close(): Promise<void>;
}

/** Starts two firewalls that share one configuration, apart from their names. The master is active. */
export async function startPair(options: PairOptions = {}): Promise<SimulatedPair> {
  const { name = "fw1", configuration = [] } = options;
  const shared = { ...options, configuration: ["set HighAvailability Enabled=Yes ClusterID=1", ...configuration] };
  const slaveOptions = { ...shared, name: `${name}-b`, ...options.slave };
  const master = new Server(resolveSettings({ ...shared, name: `${name}-a`, ...options.master }));
  const slave = new Server(resolveSettings(slaveOptions), master.firewall);
  slave.commitAlone([`set Device Name=${quote(slaveOptions.name)}`]);
  const cluster = new Cluster(master.firewall, slave.firewall);
  const close = async (): Promise<void> => void (await Promise.all([master.close(), slave.close()]));
  try {
    await master.listen();
    await slave.listen();
  } catch (error) {
    await close();
    throw error;
  }
  return {
    master,
    slave,
    get synchronised(): boolean {
      return cluster.synchronised;
    },
    set synchronised(value: boolean) {
      cluster.synchronised = value;
    },
    failOver: (): void => cluster.failOver(),
    close,
    [Symbol.asyncDispose]: close,
  };
}
