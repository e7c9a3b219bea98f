import * as z from 'zod';
import { EFFECTS, type ActionResult, type ActivityRow } from './activity.ts';
import type { Alert } from './alerts.ts';
import type { AppState, DoctorReport, InstanceState, ToolState } from './app-state.ts';
import { TOOL_LISTS } from './host-limits.ts';
import { HOST_IDS, type HostEditPreview, type HostEditResult, type HostState } from './hosts.ts';
import { instance, nothing, text } from './payloads.ts';
import { preferences } from './preferences.ts';
import { MODES, TOOL_RULES } from './rules.ts';
import { watchInputs, type WatchOutputs } from './watch-operations.ts';

const host = z.strictObject({ host: z.enum(HOST_IDS) });
const hostEntry = host.extend(instance.shape);

/** Given again after `http-needs-consent` or `certificate-untrusted`, once the person has agreed. */
const trust = z.strictObject({ allowHttp: z.boolean().optional(), pin: text.optional() });

const check = trust.extend({
  /** Chosen by the caller, for `instances.cancelCheck`. */
  checkId: text.optional(),
});
const target = check.extend({
  address: text,
  token: text,
  headers: z
    .array(z.strictObject({ name: text, value: text }))
    .max(20)
    .optional(),
});

/** Where the terminal that asks has its configs. The app may have been started with other values. */
const hostEnv = z.strictObject({ CLAUDE_CONFIG_DIR: text.optional(), XDG_CONFIG_HOME: text.optional() });
export type HostEnv = z.infer<typeof hostEnv>;

const activityFilter = z.strictObject({
  search: text.optional(),
  instanceId: text.optional(),
  kind: z.enum(['changes', 'reads']).optional(),
  effect: z.enum(EFFECTS).optional(),
  since: z.number().optional(),
});
export type ActivityFilter = z.infer<typeof activityFilter>;

/** Everything that the window and the CLI can ask of the engine, with the payload that each must carry. */
export const operationInputs = {
  state: nothing,
  'preferences.set': preferences.partial(),
  pause: z.strictObject({ paused: z.boolean() }),
  doctor: nothing,

  'instances.add': target.extend({ name: text.optional(), allowTwin: z.boolean().optional() }),
  'instances.addDemo': nothing,
  'instances.rename': instance.extend({ name: text }),
  'instances.replaceToken': instance.extend({ token: text }).extend(check.shape),
  /** A header with an empty value keeps the one that it has, unless the origin changes. */
  'instances.setAddress': instance.extend(target.shape),
  'instances.cancelCheck': z.strictObject({ checkId: text }),
  'instances.restore': nothing,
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
  /** The first time, also turns on start at login. `replace` takes out a clear-text entry of the same name. */
  'hosts.connect': hostEntry.extend({
    revision: text.optional(),
    replace: z.boolean().optional(),
    tools: z.enum(TOOL_LISTS).optional(),
    env: hostEnv.optional(),
  }),
  'hosts.disconnect': hostEntry.extend({ env: hostEnv.optional() }),
  'hosts.undo': hostEntry,
  'hosts.repair': host,
  'hosts.snippet': instance,
  /** Replaces a clear-text entry by ours, for the instance at its address or a new one. `token` stands in for its own. */
  'hosts.import': host.extend({ entryName: text, token: text.optional() }).extend(check.shape),
  'hosts.removeClearText': host.extend({ entryName: text }),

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

export interface ToolsGainedAndLost {
  gained: string[];
  lost: string[];
}

export interface OperationOutputs extends WatchOutputs {
  state: AppState;
  'preferences.set': void;
  pause: void;
  doctor: DoctorReport;
  'instances.add': InstanceState;
  'instances.addDemo': InstanceState;
  'instances.rename': void;
  'instances.replaceToken': ToolsGainedAndLost;
  'instances.setAddress': ToolsGainedAndLost;
  'instances.cancelCheck': void;
  'instances.restore': void;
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
  'hosts.repair': HostEditResult;
  'hosts.removeClearText': HostEditResult;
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
