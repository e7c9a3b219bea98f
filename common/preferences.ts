import * as z from 'zod';

export const MAX_RETENTION_DAYS = 3650;

export const preferences = z.strictObject({
  language: z.enum(['system', 'en', 'fr']),
  startAtLogin: z.boolean(),
  checkForUpdates: z.boolean(),
  /** How long a prompt may wait. Null follows the asking app. */
  deadlineSeconds: z.int().min(1).max(3600).nullable(),
  retentionDays: z.int().min(1).max(MAX_RETENTION_DAYS),
});
export type Preferences = z.infer<typeof preferences>;
