import type { Topic } from '../../common/operations.ts';
import type { Report } from '../events.ts';
import type { RecentRuns } from '../gate/recent-runs.ts';
import type { PromptQueue } from '../questions/prompt-queue.ts';
import type { ActivityLog } from '../store/activity-log.ts';
import type { Settings } from '../store/settings.ts';
import type { DamageListener } from '../store/stored-file.ts';
import type { Surroundings } from '../surroundings.ts';
import type { Watches } from '../watch/watches.ts';

/** What all instances have in common. */
export interface Shared {
  surroundings: Surroundings;
  settings: Settings;
  prompts: PromptQueue;
  log: ActivityLog;
  recent: RecentRuns;
  watches: Watches;
  report: Report;
  onDamage: DamageListener;
  changed(...topics: Topic[]): void;
}
