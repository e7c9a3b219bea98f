import * as z from 'zod';
import { recordWatchSettings, resourceWatchSettings } from '../../common/watch-operations.ts';
import type { FileFormat } from '../store/stored-file.ts';
import { decimalMark, storedField } from './fields.ts';

const COOL_DOWN_MS = 15 * 60_000;

const common = {
  id: z.string(),
  muted: z.boolean(),
  checkedAt: z.number().optional(),
  /** The sorts of trouble announced since its last complete read, and when the last one was. */
  troubles: z.object({ told: z.array(z.string()), toldAt: z.number() }).optional(),
};

const resourceWatch = resourceWatchSettings.extend({
  ...common,
  /** For any change: the fields as the person last heard of them. For a threshold: see `Threshold`. */
  seen: z.array(storedField),
  threshold: z
    .object({
      field: storedField,
      /** The last value on the quiet side of the limit. Absent once the crossing has been announced. */
      armedAt: storedField.optional(),
      firedAt: z.number().optional(),
      mark: decimalMark.optional(),
    })
    .optional(),
});

const recordWatch = recordWatchSettings.extend({
  ...common,
  /** The ids of the records that have been announced, and have matched ever since. */
  told: z.array(z.string()),
  /** Each notification that is still cooling down. */
  cooling: z.array(z.object({ firedAt: z.number(), ids: z.array(z.string()) })),
  /** Those of `told` that have left the list. */
  absent: z.array(z.object({ id: z.string(), since: z.number() })),
  marks: z.array(decimalMark.nullable()),
});

const schema = z.object({
  watches: z.array(z.union([resourceWatch, recordWatch])),
  /** The instances whose notifications with no set-up are muted. */
  mutedAutomatic: z.array(z.string()),
});

export type ResourceWatch = z.infer<typeof resourceWatch>;
export type RecordWatch = z.infer<typeof recordWatch>;
export type Watch = ResourceWatch | RecordWatch;
export type StoredWatches = z.infer<typeof schema>;

/** Format 1 noted a missing field on the threshold itself. */
function fromFormat1({ watches }: Record<string, unknown>): Record<string, unknown> {
  const older = watches as { threshold?: { missing?: boolean; missedAt?: number } }[];
  return {
    mutedAutomatic: [],
    watches: older.map((watch) => {
      const { missing, missedAt = 0 } = watch.threshold ?? {};
      return { ...watch, troubles: missing ? { told: ['field'], toldAt: missedAt } : undefined };
    }),
  };
}

export const WATCHES_FORMAT: FileFormat<StoredWatches> = { schema, migrations: [fromFormat1] };

/** Milliseconds until the cool-down that began at `since` ends. Zero or less once it has. */
export function coolingLeft(since = -Infinity): number {
  return COOL_DOWN_MS - Math.abs(Date.now() - since);
}
