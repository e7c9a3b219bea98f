import type { HostConnections } from '../hosts/host-connections.ts';
import type { Instances } from '../instance/instances.ts';
import type { Shared } from '../instance/shared.ts';
import type { Alerts } from '../watch/alerts.ts';

/** The running engine, as operations reach it. */
export interface Parts extends Shared {
  instances: Instances;
  hosts: HostConnections;
  alerts: Alerts;
  stop(options: { deliberate: boolean }): Promise<void>;
}
