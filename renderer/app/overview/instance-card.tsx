import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Health, InstanceState } from '../../../common/app-state.ts';
import { toolCountMessages } from '../../../common/messages/tool-counts.ts';
import { overviewMessages } from '../../../common/messages/window-overview.ts';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { visibleText } from '../../../common/plain-text.ts';
import { useApp, useMessages } from '../context.ts';
import { formatMoment } from '../format.ts';
import { Badge, type Tone } from '../parts/badge.tsx';
import { OperationDialog } from '../parts/dialog.tsx';
import { AddressDialog } from './address-dialog.tsx';
import { InstanceNotices } from './instance-notices.tsx';
import { RenameDialog } from './rename-dialog.tsx';
import { ReplaceTokenButton, ReplaceTokenDialog } from './replace-token-dialog.tsx';

const TONES: Record<Health, Tone> = {
  idle: 'neutral',
  connected: 'success',
  unreachable: 'danger',
  'token-rejected': 'danger',
  'keychain-locked': 'warning',
};

export function InstanceCard({ instance }: { instance: InstanceState }): VNode {
  const { state, destination, go } = useApp();
  const words = useMessages(overviewMessages);
  const shared = useMessages(windowMessages);
  const { address, demoNote } = useMessages(setupMessages);
  const [dialog, setDialog] = useState<'rename' | 'address' | 'remove'>();
  const close = (): void => setDialog(undefined);
  // A host often runs two or three launchers: it is one app to the person.
  const apps = instance.clients.filter(
    (client, index, all) => all.findIndex(({ app }) => app === client.app) === index,
  );

  return (
    <section class="card" aria-label={instance.name}>
      <div class="row section">
        <div class="line spaced">
          <div class="line grow">
            <h2 class="one-line">{instance.name}</h2>
            <Badge tone={TONES[instance.health]}>{shared.health[instance.health]}</Badge>
          </div>
          <button class="link" onClick={() => setDialog('rename')}>
            {words.rename}
          </button>
          {!instance.demo && <ReplaceTokenButton class="link" instanceId={instance.id} />}
          <button class="link" onClick={() => setDialog('remove')}>
            {words.remove}
          </button>
        </div>
        <InstanceNotices instance={instance} />
      </div>
      <dl class="row facts">
        <dt>{instance.demo ? words.demo : address}</dt>
        <dd>
          {instance.demo ? (
            demoNote
          ) : (
            <span class="line spaced">
              {instance.url}
              <button class="link" onClick={() => setDialog('address')}>
                {words.editAddress}
              </button>
            </span>
          )}
        </dd>
        {instance.headerNames.length > 0 && (
          <>
            <dt>{words.headers}</dt>
            <dd>{instance.headerNames.join(', ')}</dd>
          </>
        )}
        <dt>{words.tools}</dt>
        <dd>{useMessages(toolCountMessages)(instance.treatments)}</dd>
        <dt>{words.mode}</dt>
        <dd>{shared.modes[instance.mode]}</dd>
        <dt>{words.connectedApps}</dt>
        <dd>
          {apps.length === 0 && <span class="muted">{words.nobody}</span>}
          {apps.map(({ app, since }) => (
            <p key={app}>
              {visibleText(app)} <span class="muted">{words.since(formatMoment(since, state.language))}</span>
            </p>
          ))}
        </dd>
      </dl>
      {dialog === 'rename' && <RenameDialog instance={instance} onClose={close} />}
      {dialog === 'address' && <AddressDialog instance={instance} onClose={close} />}
      {dialog === 'remove' && (
        <OperationDialog
          title={words.removeTitle(instance.name)}
          label={words.remove}
          danger
          operation="instances.remove"
          input={{ instanceId: instance.id }}
          onClose={close}
        >
          <p>{words.removeHint}</p>
        </OperationDialog>
      )}
      {destination.replaceTokenOf === instance.id && (
        <ReplaceTokenDialog instance={instance} onClose={() => go({ screen: 'overview' })} />
      )}
    </section>
  );
}
