import type { VNode } from 'preact';
import { activityMessages } from '../../../common/messages/window-activity.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import type { ActivityFilter } from '../../../common/operations.ts';
import { useApp, useMessages } from '../context.ts';
import { Filter, SearchInput } from '../parts/controls.tsx';

interface ActivityFiltersProps {
  filter: ActivityFilter;
  onFilter(filter: ActivityFilter): void;
}

export function ActivityFilters({ filter, onFilter }: ActivityFiltersProps): VNode {
  const { instances } = useApp().state;
  const words = useMessages(activityMessages);
  const shared = useMessages(windowMessages);
  return (
    <div class="toolbar">
      <SearchInput
        label={words.search}
        value={filter.search ?? ''}
        onValue={(search) => onFilter({ ...filter, search })}
      />
      {instances.length > 1 && (
        <Filter
          label={shared.instance}
          all={words.allInstances}
          names={Object.fromEntries(instances.map(({ id, name }) => [id, name]))}
          value={filter.instanceId}
          onValue={(instanceId) => onFilter({ ...filter, instanceId })}
        />
      )}
      <Filter
        label={shared.kind}
        all={shared.allKinds}
        names={shared.classes}
        value={filter.toolClass}
        onValue={(toolClass) => onFilter({ ...filter, toolClass })}
      />
      <Filter
        label={words.decision}
        all={words.allDecisions}
        names={words.decisions}
        value={filter.decision}
        onValue={(decision) => onFilter({ ...filter, decision })}
      />
      <Filter
        label={words.outcome}
        all={words.allOutcomes}
        names={words.outcomes}
        value={filter.outcome}
        onValue={(outcome) => onFilter({ ...filter, outcome })}
      />
    </div>
  );
}
