import { join } from 'node:path';
import * as z from 'zod';
import type { Preferences } from '../../common/app-state.ts';
import { preferences } from '../../common/operations.ts';
import { StoredFile, type DamageListener } from './stored-file.ts';

const instanceRecord = z.object({
  /** Names a folder, so it is kept to what we generate. */
  id: z.string().regex(/^[\w-]+$/),
  name: z.string(),
  url: z.url({ protocol: /^https?$/ }),
  allowHttp: z.boolean().optional(),
  pin: z.string().optional(),
  demo: z.boolean().optional(),
});
export type InstanceRecord = z.infer<typeof instanceRecord>;

const storedInstances = z.object({ instances: z.array(instanceRecord) });
const storedPreferences = z.object({ ...preferences.shape, paused: z.boolean() });

const DEFAULTS = {
  language: 'system',
  startAtLogin: false,
  deadlineSeconds: null,
  retentionDays: 90,
  paused: false,
} as const;

/** Two files, so that damage to the preferences cannot cost the person their instances. */
export class Settings {
  instances: readonly InstanceRecord[];
  preferences: Preferences & { paused: boolean };
  private readonly instancesFile: StoredFile<z.infer<typeof storedInstances>>;
  private readonly preferencesFile: StoredFile<z.infer<typeof storedPreferences>>;

  constructor(profile: string, onDamage: DamageListener) {
    this.instancesFile = new StoredFile(join(profile, 'instances.json'), storedInstances, onDamage);
    this.preferencesFile = new StoredFile(join(profile, 'preferences.json'), storedPreferences, onDamage);
    this.instances = this.instancesFile.read()?.instances ?? [];
    this.preferences = this.preferencesFile.read() ?? DEFAULTS;
  }

  async setInstances(instances: InstanceRecord[]): Promise<void> {
    await this.instancesFile.write({ instances });
    this.instances = instances;
  }

  /** In force at once: a pause must not wait for the disk. */
  setPreferences(changes: Partial<Settings['preferences']>): Promise<void> {
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    this.preferences = { ...this.preferences, ...Object.fromEntries(given) };
    return this.preferencesFile.write(this.preferences);
  }

  async settled(): Promise<void> {
    await Promise.all([this.instancesFile.settled(), this.preferencesFile.settled()]);
  }
}
