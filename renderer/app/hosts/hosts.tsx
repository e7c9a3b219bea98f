import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { HostState } from '../../../common/hosts.ts';
import { hostMessages } from '../../../common/messages/window-hosts.ts';
import { useMessages } from '../context.ts';
import { useQuery, type Query } from '../engine.ts';
import { CopyButton } from '../parts/controls.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Icon } from '../parts/icon.tsx';
import { useInstanceChoice } from '../parts/instance-choice.tsx';
import { Pending } from '../parts/notice.tsx';
import { Caption, Section } from '../parts/page.tsx';
import { HostRow } from './host-row.tsx';

function SnippetDialog({ instanceId, onClose }: { instanceId: string; onClose(): void }): VNode {
  const words = useMessages(hostMessages);
  const snippet = useQuery('hosts.snippet', { instanceId });
  const copy = snippet.value && <CopyButton text={snippet.value}>{words.copy}</CopyButton>;
  return (
    <Dialog title={words.snippetTitle} onClose={onClose} extraButton={copy}>
      <p>{words.snippetHint}</p>
      <Pending query={snippet} />
      {snippet.value && <pre tabIndex={0}>{snippet.value}</pre>}
    </Dialog>
  );
}

export function Hosts({ query }: { query: Query<HostState[]> }): VNode | null {
  const words = useMessages(hostMessages);
  const { instance, picker } = useInstanceChoice();
  const [showingSnippet, setShowingSnippet] = useState(false);
  if (!instance) return null;
  const hosts = query.value ?? [];
  return (
    <Section title={words.title} actions={picker}>
      <Pending query={query} />
      <ul class="card">
        {hosts.map((host) => (
          <HostRow key={`${host.id} ${instance.id}`} host={host} hosts={hosts} instance={instance} />
        ))}
        <li class="row line spaced">
          <span class="line muted">
            <Icon name="tools" />
          </span>
          <Caption title={words.otherApp} hint={words.otherAppHint} />
          <button onClick={() => setShowingSnippet(true)}>{words.showSnippet}</button>
        </li>
      </ul>
      {showingSnippet && <SnippetDialog instanceId={instance.id} onClose={() => setShowingSnippet(false)} />}
    </Section>
  );
}
