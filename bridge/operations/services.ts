import type { HostConnections } from '../hosts/host-connections.ts';
import type { Instances } from '../instance/instances.ts';
import type { Services } from '../instance/services.ts';
import type { Alerts } from '../watch/alerts.ts';

/** The running engine, as operations reach it. */
export interface AppServices extends Services {
  instances: Instances;
  hosts: HostConnections;
  alerts: Alerts;
  stop(options: { deliberate: boolean }): Promise<void>;
}
