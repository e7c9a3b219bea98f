import { join } from 'node:path';
import * as z from 'zod';
import { MAX_RETENTION_DAYS, preferences, type Preferences } from '../../common/preferences.ts';
import { InstanceList } from './instance-list.ts';
import { mutex } from './mutex.ts';
import { StoredFile, type DamageListener } from './stored-file.ts';

const storedPreferences = z.object({
  ...preferences.shape,
  checkForUpdates: z.boolean().default(true),
  paused: z.boolean(),
});

const DEFAULTS = {
  language: 'system',
  startAtLogin: false,
  checkForUpdates: true,
  deadlineSeconds: null,
  retentionDays: 90,
  paused: false,
} as const;

/** For preferences that were lost: the person may have paused the bridge, turned checks off, or chosen to keep years of history. */
const SAFE_SIDE = { ...DEFAULTS, paused: true, checkForUpdates: false, retentionDays: MAX_RETENTION_DAYS };

/** Two files, so that damage to the preferences cannot cost the person their instances. */
export class Settings {
  readonly instances: InstanceList;
  preferences: Preferences & { paused: boolean };
  private readonly exclusive = mutex();
  private readonly preferencesFile: StoredFile<z.infer<typeof storedPreferences>>;

  constructor(profile: string, onDamage: DamageListener) {
    this.instances = new InstanceList(profile, onDamage);
    this.preferencesFile = new StoredFile(
      join(profile, 'preferences.json'),
      { schema: storedPreferences, migrations: [] },
      onDamage,
    );
    this.preferences = this.preferencesFile.read() ?? (this.preferencesFile.wasLost() ? SAFE_SIDE : DEFAULTS);
  }

  /** In force once saved. */
  setPreferences(changes: Partial<Preferences>): Promise<void> {
    const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
    return this.exclusive(async () => {
      await this.preferencesFile.write({ ...this.preferences, ...given });
      this.preferences = { ...this.preferences, ...given };
    });
  }

  /** In force at once: a pause must not wait for the disk. */
  setPaused(paused: boolean): Promise<void> {
    this.preferences = { ...this.preferences, paused };
    return this.setPreferences({});
  }

  async settled(): Promise<void> {
    await Promise.all([this.instances.settled(), this.exclusive(() => this.preferencesFile.settled())]);
  }
}
