import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import { toolCountMessages } from '../../../common/messages/tool-counts.ts';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useMessages } from '../context.ts';
import { useQuery } from '../engine.ts';
import { Dialog } from '../parts/dialog.tsx';
import { ToolNames } from '../parts/tool-names.tsx';

export function InstanceSummary({ instance }: { instance: InstanceState }): VNode {
  const words = useMessages(setupMessages);
  const tools = useQuery('tools.list', { instanceId: instance.id }, ['tools']).value ?? [];
  const [listing, setListing] = useState(false);
  const unasked = tools.filter((tool) => tool.treatment === 'relabels');
  const summary = useMessages(toolCountMessages)(instance.treatments);

  return (
    <div>
      <p class="muted">{instance.demo ? words.demoNote : instance.url}</p>
      <p role="status">
        <strong>{`${visibleText(instance.serverName) || instance.name}, ${summary}.`}</strong>
      </p>

      {unasked.length > 0 && (
        <button class="link" onClick={() => setListing(true)}>
          {words.seeUnasked(unasked.length)}
        </button>
      )}
      {listing && (
        <Dialog title={words.unaskedTitle} onClose={() => setListing(false)}>
          <p>{words.unaskedHint}</p>
          <ToolNames title={words.unaskedTitle} names={unasked.map((tool) => tool.name)} untitled />
        </Dialog>
      )}
    </div>
  );
}
