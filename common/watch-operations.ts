import * as z from 'zod';
import { instance, nothing, text } from './payloads.ts';
import {
  MAX_CONDITIONS,
  type AutomaticState,
  type KindOutline,
  type Matches,
  type ResourceField,
  type WatchableResource,
  type WatchState,
} from './watches.ts';

const side = z.enum(['below', 'above']);
const intervalSeconds = z.int().min(1).max(86_400);
const watch = z.strictObject({ watchId: text });

const recordRule = instance.extend({
  kind: text,
  where: z
    .array(z.strictObject({ field: text, side, limit: z.number() }))
    .min(1)
    .max(MAX_CONDITIONS),
  skipPaused: z.boolean(),
});

export const recordWatchSettings = recordRule.extend({ intervalSeconds });

export const resourceWatchSettings = instance.extend({
  resource: z.strictObject({ uri: text, name: text, kind: text.optional() }),
  condition: z.union([
    z.strictObject({ kind: z.literal('any-change') }),
    z.strictObject({ kind: side, path: text, limit: z.number() }),
  ]),
  intervalSeconds,
});

const watchSettings = z.union([resourceWatchSettings, recordWatchSettings]);
export type WatchSettings = z.infer<typeof watchSettings>;

export const watchInputs = {
  'watches.list': nothing,
  'watches.resources': instance,
  'watches.fields': instance.extend({ uri: text }),
  'watches.kinds': instance,
  'watches.outline': instance.extend({ kind: text }),
  'watches.matches': recordRule,
  'watches.add': watchSettings,
  'watches.edit': watch.extend({ settings: watchSettings }),
  'watches.mute': watch.extend({ muted: z.boolean() }),
  'watches.remove': watch,
  /** Puts back a watch that was removed since the app started. */
  'watches.restore': watch,
  'watches.automatic': nothing,
  'watches.muteAutomatic': instance.extend({ muted: z.boolean() }),
};

export interface WatchOutputs {
  'watches.list': WatchState[];
  'watches.resources': WatchableResource[];
  'watches.fields': ResourceField[];
  'watches.kinds': string[];
  'watches.outline': KindOutline;
  'watches.matches': Matches;
  'watches.add': WatchState;
  'watches.edit': WatchState;
  'watches.mute': void;
  'watches.remove': void;
  'watches.restore': void;
  'watches.automatic': AutomaticState[];
  'watches.muteAutomatic': void;
}
