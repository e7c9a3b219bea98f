import type { ComponentChildren, VNode } from 'preact';
import { windowMessages } from '../../../common/messages/window.ts';
import { useApp, useMessages } from '../context.ts';
import { Icon, type IconName } from './icon.tsx';

interface PartProps {
  title: string;
  hint?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, hint, actions, children }: PartProps): VNode {
  return (
    <main>
      <header>
        <div class="line">
          <h1 class="grow">{title}</h1>
          {actions}
        </div>
        {hint && <p class="muted">{hint}</p>}
      </header>
      {children}
    </main>
  );
}

export function Section({ title, actions, children }: Omit<PartProps, 'hint'>): VNode {
  return (
    <section class="section" aria-label={title}>
      <div class="line">
        <h2 class="grow">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

export function Caption({ title, hint }: Pick<PartProps, 'title' | 'hint'>): VNode {
  return (
    <span class="caption grow">
      <span>{title}</span>
      {hint && <small class="muted">{hint}</small>}
    </span>
  );
}

export function EmptyState({ icon, title, hint, actions }: PartProps & { icon: IconName }): VNode {
  return (
    <div class="card empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {hint && <p class="muted">{hint}</p>}
      {actions}
    </div>
  );
}

export function NoMatch({ title, onClear }: { title: string; onClear(): void }): VNode {
  const clear = <button onClick={onClear}>{useMessages(windowMessages).clearFilters}</button>;
  return <EmptyState icon="search" title={title} actions={clear} />;
}

/** The whole of a screen that has nothing to show before Trackily is set up. */
export function NeedsInstance({ hint }: { hint: string }): VNode {
  const { destination, go } = useApp();
  const words = useMessages(windowMessages);
  const setUp = (
    <button class="primary" onClick={() => go({ screen: 'overview' })}>
      {words.setUp}
    </button>
  );
  return (
    <Page title={words.screens[destination.screen]}>
      <EmptyState icon={destination.screen} title={words.noInstance} hint={hint} actions={setUp} />
    </Page>
  );
}
