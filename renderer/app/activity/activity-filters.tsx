import type { VNode } from 'preact';
import { activityMessages } from '../../../common/messages/window-activity.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import type { ActivityFilter } from '../../../common/operations.ts';
import { useApp, useMessages } from '../context.ts';
import { startOfDay } from '../format.ts';
import { Filter, optionsOf, SearchInput, Select } from '../parts/controls.tsx';

const DAYS_BACK = { today: 0, week: 6, month: 29, all: undefined };

export interface View extends Omit<ActivityFilter, 'since' | 'kind'> {
  kind: 'changes' | 'reads';
  period?: keyof typeof DAYS_BACK;
}

/** Until a period is chosen, the screen shows today, and a search looks through every day. */
export function periodOf({ period, search }: View): keyof typeof DAYS_BACK {
  return period ?? (search?.trim() ? 'all' : 'today');
}

export function filterOf(view: View): ActivityFilter {
  const { period: _period, ...filter } = view;
  const daysBack = DAYS_BACK[periodOf(view)];
  return { ...filter, since: daysBack === undefined ? undefined : startOfDay(daysBack) };
}

export function ActivityFilters({ view, onView }: { view: View; onView(view: View): void }): VNode {
  const { instances } = useApp().state;
  const words = useMessages(activityMessages);
  const shared = useMessages(windowMessages);
  return (
    <div class="toolbar">
      <div class="segmented" role="group" aria-label={words.kind}>
        {optionsOf(words.kinds).map(([kind, label]) => (
          <button
            key={kind}
            aria-pressed={kind === view.kind}
            onClick={() => onView({ ...view, kind, effect: undefined })}
          >
            {label}
          </button>
        ))}
      </div>
      <SearchInput
        label={words.search}
        value={view.search ?? ''}
        onValue={(search) => onView({ ...view, search })}
      />
      <Select
        label={words.period}
        value={periodOf(view)}
        options={optionsOf(words.periods)}
        onValue={(period) => onView({ ...view, period })}
      />
      {instances.length > 1 && (
        <Filter
          label={shared.instance}
          all={words.allInstances}
          names={Object.fromEntries(instances.map(({ id, name }) => [id, name]))}
          value={view.instanceId}
          onValue={(instanceId) => onView({ ...view, instanceId })}
        />
      )}
      {view.kind === 'changes' && (
        <Filter
          label={words.effect}
          all={words.allEffects}
          names={words.effects}
          value={view.effect}
          onValue={(effect) => onView({ ...view, effect })}
        />
      )}
    </div>
  );
}
