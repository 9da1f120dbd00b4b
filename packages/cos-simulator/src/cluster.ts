import { childrenOf } from "./configuration.ts";
import type { Firewall, Membership } from "./firewall.ts";

/** What ties the two nodes of an HA pair together. */
export class Cluster {
  synchronised = true;
  #masterIsPreferred = true;

  constructor(master: Firewall, slave: Firewall) {
    master.membership = this.#membershipOf(master, slave, true);
    slave.membership = this.#membershipOf(slave, master, false);
  }

  failOver(): void {
    this.#masterIsPreferred = !this.#masterIsPreferred;
  }

  #membershipOf(node: Firewall, peer: Firewall, master: boolean): () => Membership {
    return (): Membership => {
      const { Enabled, Sync } = childrenOf(node.committed, "HighAvailability")[0]?.properties ?? {};
      const inStep = this.synchronised && !peer.stopped && Enabled === "Yes" && Sync === "Yes";
      return {
        master,
        active: peer.stopped || master === this.#masterIsPreferred,
        peerAlive: !peer.stopped,
        follower: inStep ? peer : undefined,
      };
    };
  }
}
