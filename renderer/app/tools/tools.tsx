import './tools.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { toolMessages } from '../../../common/messages/window-tools.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { searchFor } from '../../../common/plain-text.ts';
import type { ToolClass, Treatment } from '../../../common/rules.ts';
import { useMessages } from '../context.ts';
import { useQuery } from '../engine.ts';
import { Filter, SearchInput } from '../parts/controls.tsx';
import { useInstanceChoice } from '../parts/instance-choice.tsx';
import { Pending } from '../parts/notice.tsx';
import { EmptyState, NeedsInstance, NoMatch, Page } from '../parts/page.tsx';
import { ToolTable } from './tool-table.tsx';

function InstanceTools({ instanceId, picker }: { instanceId: string; picker: VNode | null }): VNode {
  const words = useMessages(toolMessages);
  const shared = useMessages(windowMessages);
  const query = useQuery('tools.list', { instanceId }, ['tools', 'state']);
  const [filter, setFilter] = useState<{ search?: string; toolClass?: ToolClass; treatment?: Treatment }>({});
  const tools = query.value ?? [];
  const exposed = tools.filter((tool) => tool.treatment !== 'blocked');
  const tokens = exposed.reduce((sum, tool) => sum + tool.tokens, 0);
  const isFound = searchFor(filter.search ?? '');
  const shown = tools.filter(
    (tool) =>
      tool.toolClass === (filter.toolClass ?? tool.toolClass) &&
      tool.treatment === (filter.treatment ?? tool.treatment) &&
      isFound(`${tool.name} ${tool.description} ${tool.keywords}`),
  );

  return (
    <Page
      title={shared.screens.tools}
      hint={tools.length > 0 && words.cost(exposed.length, tools.length, Number(tokens.toPrecision(3)))}
      actions={picker}
    >
      <div class="toolbar">
        <SearchInput
          label={words.search}
          value={filter.search ?? ''}
          onValue={(search) => setFilter({ ...filter, search })}
        />
        <Filter
          label={shared.kind}
          all={shared.allKinds}
          names={shared.classes}
          value={filter.toolClass}
          onValue={(toolClass) => setFilter({ ...filter, toolClass })}
        />
        <Filter
          label={words.treatment}
          all={words.anyTreatment}
          names={words.treatments}
          value={filter.treatment}
          onValue={(treatment) => setFilter({ ...filter, treatment })}
        />
      </div>
      {filter.toolClass && <p class="muted">{words.classHints[filter.toolClass]}</p>}
      <Pending query={query} />
      {query.value?.length === 0 && (
        <EmptyState icon="tools" title={words.noTools} hint={words.noToolsHint} />
      )}
      {tools.length > 0 && shown.length === 0 && (
        <NoMatch title={words.noMatch} onClear={() => setFilter({})} />
      )}
      {shown.length > 0 && <ToolTable key={instanceId} instanceId={instanceId} tools={shown} />}
    </Page>
  );
}

export function Tools(): VNode {
  const words = useMessages(toolMessages);
  const { instance, picker } = useInstanceChoice();
  return instance ? (
    <InstanceTools instanceId={instance.id} picker={picker} />
  ) : (
    <NeedsInstance hint={words.noInstanceHint} />
  );
}
