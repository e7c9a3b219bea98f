import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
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

function SnippetDialog({ instance, onClose }: { instance: InstanceState; onClose(): void }): VNode {
  const words = useMessages(hostMessages);
  const snippet = useQuery('hosts.snippet', { instanceId: instance.id });
  const copy = snippet.value && <CopyButton text={snippet.value}>{words.copy}</CopyButton>;
  return (
    <Dialog title={words.snippetTitle(instance.name)} onClose={onClose} extraButton={copy}>
      <p>{words.snippetHint}</p>
      <Pending query={snippet} />
      {snippet.value && <pre tabIndex={0}>{snippet.value}</pre>}
    </Dialog>
  );
}

/** Every AI app, as it stands with one instance. */
export function HostList({ hosts, instance }: { hosts: HostState[]; instance: InstanceState }): VNode {
  const words = useMessages(hostMessages);
  const [showingSnippet, setShowingSnippet] = useState(false);
  const folded = hosts.filter(
    ({ detected, entries }) => !detected && entries[instance.entryName] === 'absent',
  );
  const rowOf = (host: HostState): VNode => (
    <HostRow key={`${host.id} ${instance.id}`} host={host} instance={instance} />
  );
  return (
    <>
      <ul class="card">
        {hosts.filter((host) => !folded.includes(host)).map(rowOf)}
        <li class="row line spaced">
          <span class="line muted">
            <Icon name="tools" />
          </span>
          <Caption title={words.otherApp} hint={words.otherAppHint} />
          <button onClick={() => setShowingSnippet(true)}>{words.showSnippet}</button>
        </li>
      </ul>
      {folded.length > 0 && (
        <details class="section">
          <summary class="muted">{words.notInstalled(folded.length)}</summary>
          <ul class="card">{folded.map(rowOf)}</ul>
        </details>
      )}
      {showingSnippet && <SnippetDialog instance={instance} onClose={() => setShowingSnippet(false)} />}
    </>
  );
}

export function Hosts({ query }: { query: Query<HostState[]> }): VNode | null {
  const words = useMessages(hostMessages);
  const { instance, picker } = useInstanceChoice();
  if (!instance) return null;
  return (
    <Section title={words.title} actions={picker}>
      <Pending query={query} />
      <HostList hosts={query.value ?? []} instance={instance} />
    </Section>
  );
}
