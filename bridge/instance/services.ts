import type { Language } from '../../common/language.ts';
import type { Topic } from '../../common/operations.ts';
import type { Report } from '../events.ts';
import type { MissedRequests } from '../history/missed-requests.ts';
import type { RecentRuns } from '../history/recent-runs.ts';
import type { PromptQueue } from '../gate/prompt-queue.ts';
import type { ActivityLog } from '../history/activity-log.ts';
import type { Grants } from '../rules/grants.ts';
import type { Settings } from '../store/settings.ts';
import type { DamageListener } from '../store/stored-file.ts';
import type { Platform } from '../platform.ts';
import type { Watches } from '../watch/watches.ts';

/** What all instances have in common. */
export interface Services {
  platform: Platform;
  settings: Settings;
  prompts: PromptQueue;
  log: ActivityLog;
  recent: RecentRuns;
  grants: Grants;
  missed: MissedRequests;
  language(): Language;
  watches: Watches;
  report: Report;
  onDamage: DamageListener;
  changed(...topics: Topic[]): void;
}
