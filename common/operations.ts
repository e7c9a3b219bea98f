import * as z from 'zod';
import { EFFECTS, type ActionResult, type ActivityRow } from './activity.ts';
import type { Alert } from './alerts.ts';
import type { AppState, DoctorReport, InstanceState, ToolState } from './app-state.ts';
import { HOST_IDS, type HostEditPreview, type HostEditResult, type HostState } from './hosts.ts';
import { instance, nothing, text } from './payloads.ts';
import { MODES, TOOL_RULES } from './rules.ts';
import { watchInputs, type WatchOutputs } from './watch-operations.ts';

const host = z.strictObject({ host: z.enum(HOST_IDS) });
const hostEntry = host.extend(instance.shape);

/** Given again after `http-needs-consent` or `certificate-untrusted`, once the person has agreed. */
const trust = z.strictObject({ allowHttp: z.boolean().optional(), pin: text.optional() });

const activityFilter = z.strictObject({
  search: text.optional(),
  instanceId: text.optional(),
  kind: z.enum(['changes', 'reads']).optional(),
  effect: z.enum(EFFECTS).optional(),
  since: z.number().optional(),
});
export type ActivityFilter = z.infer<typeof activityFilter>;

export const MAX_RETENTION_DAYS = 3650;

export const preferences = z.strictObject({
  language: z.enum(['system', 'en', 'fr']),
  startAtLogin: z.boolean(),
  deadlineSeconds: z.int().min(1).max(3600).nullable(),
  retentionDays: z.int().min(1).max(MAX_RETENTION_DAYS),
});

/** Everything that the window and the CLI can ask of the engine, with the payload that each must carry. */
export const operationInputs = {
  state: nothing,
  'preferences.set': preferences.partial(),
  pause: z.strictObject({ paused: z.boolean() }),
  doctor: nothing,

  'instances.add': trust.extend({ address: text, token: text, name: text.optional() }),
  'instances.addDemo': nothing,
  'instances.rename': instance.extend({ name: text }),
  'instances.replaceToken': instance.extend({ token: text }).extend(trust.shape),
  'instances.remove': instance,
  'instances.setMode': instance.extend({ mode: z.enum(MODES) }),

  'tools.list': instance,
  'tools.setRule': instance.extend({
    tools: z.array(text),
    rule: z.enum(TOOL_RULES),
    limit: z.int().min(1).max(1000).nullable().optional(),
  }),
  /** Covers the group's tools that have no rule of their own, and those that are added to it later. */
  'tools.setGroupRule': instance.extend({ group: text, rule: z.enum(TOOL_RULES) }),
  'tools.acceptChanges': instance,
  /** Lets a tool that once ran instead of previewing be previewed unasked again. */
  'tools.trustPreview': instance.extend({ tool: text }),

  'grants.end': z.strictObject({ id: text }),
  /** Sends the request through the gate afresh, with the person as its caller. */
  'missed.review': z.strictObject({ id: text }),
  'missed.dismiss': z.strictObject({ id: text }),

  'hosts.list': nothing,
  'hosts.preview': hostEntry,
  /** Also turns on start at login, the first time that any host is connected. */
  'hosts.connect': hostEntry.extend({ revision: text.optional() }),
  'hosts.disconnect': hostEntry,
  'hosts.undo': host,
  'hosts.snippet': instance,
  /** Moves a clear-text entry's token to the keychain, as a new instance, and replaces the entry. */
  'hosts.import': host.extend({ entryName: text }).extend(trust.shape),

  /** Newest first. */
  'activity.query': z.strictObject({
    filter: activityFilter,
    after: z.strictObject({ id: text, time: z.number() }).optional(),
    limit: z.int().min(1).max(500),
  }),
  /** `id` is a change's or a batch's. */
  'activity.undo': z.strictObject({ id: text }),
  'activity.export': z.strictObject({ filter: activityFilter, format: z.enum(['csv', 'jsonl']) }),

  ...watchInputs,

  /** Newest first. */
  'alerts.list': nothing,
  /** Mutes changes and watches for an hour, or ends that hour. */
  'alerts.mute': z.strictObject({ muted: z.boolean() }),

  /** Deletes host entries, keychain items, the login item and the profile, then quits. */
  removeEverything: nothing,
};

export interface OperationOutputs extends WatchOutputs {
  state: AppState;
  'preferences.set': void;
  pause: void;
  doctor: DoctorReport;
  'instances.add': InstanceState;
  'instances.addDemo': InstanceState;
  'instances.rename': void;
  'instances.replaceToken': { gained: string[]; lost: string[] };
  'instances.remove': void;
  'instances.setMode': void;
  'tools.list': ToolState[];
  'tools.setRule': void;
  'tools.setGroupRule': void;
  'tools.acceptChanges': void;
  'tools.trustPreview': void;
  'grants.end': void;
  'missed.review': ActionResult;
  'missed.dismiss': void;
  'hosts.list': HostState[];
  'hosts.preview': HostEditPreview;
  'hosts.connect': HostEditResult;
  'hosts.disconnect': HostEditResult;
  'hosts.undo': HostEditResult;
  'hosts.snippet': string;
  'hosts.import': HostEditResult;
  'activity.query': { total: number; start: number; entries: ActivityRow[] };
  'activity.undo': ActionResult;
  /** The file that was written, or null if the person chose none. */
  'activity.export': string | null;
  'alerts.list': Alert[];
  'alerts.mute': void;
  removeEverything: void;
}

export type OperationName = keyof typeof operationInputs;
export type OperationInput<Name extends OperationName> = z.infer<(typeof operationInputs)[Name]>;

/** One handler per operation: a missing one does not compile. */
export type Operations = {
  [Name in OperationName]: (
    input: OperationInput<Name>,
  ) => OperationOutputs[Name] | Promise<OperationOutputs[Name]>;
};

/** What has changed, and should be asked for again by whoever shows it. */
export type Topic = 'state' | 'tools' | 'hosts' | 'activity' | 'watches' | 'alerts';
