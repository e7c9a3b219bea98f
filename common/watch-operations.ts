import * as z from 'zod';
import type { ResourceField, WatchableResource, WatchState } from './alerts.ts';
import { instance, nothing, text } from './payloads.ts';

const watchCondition = z.union([
  z.strictObject({ kind: z.literal('any-change') }),
  z.strictObject({ kind: z.enum(['below', 'above']), path: text, limit: z.number() }),
]);

export const watchInputs = {
  'watches.list': nothing,
  'watches.resources': instance,
  'watches.fields': instance.extend({ uri: text }),
  'watches.add': instance.extend({
    resource: z.strictObject({ uri: text, name: text }),
    condition: watchCondition,
    intervalSeconds: z.int().min(1).max(86_400),
  }),
  'watches.mute': z.strictObject({ watchId: text, muted: z.boolean() }),
  'watches.remove': z.strictObject({ watchId: text }),
};

export interface WatchOutputs {
  'watches.list': WatchState[];
  'watches.resources': WatchableResource[];
  'watches.fields': ResourceField[];
  'watches.add': WatchState;
  'watches.mute': void;
  'watches.remove': void;
}
