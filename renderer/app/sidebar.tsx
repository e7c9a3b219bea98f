import type { VNode } from 'preact';
import logo from '../../assets/icon.svg';
import { windowMessages } from '../../common/messages/window.ts';
import { useApp, useMessages } from './context.ts';
import { Icon } from './parts/icon.tsx';
import { Badge } from './parts/badge.tsx';

const ORDER = ['overview', 'tools', 'activity', 'alerts', 'settings', 'doctor'] as const;

export function Sidebar(): VNode {
  const { state, destination, go } = useApp();
  const words = useMessages(windowMessages);
  return (
    <nav class="sidebar" aria-label={words.navigation}>
      <p class="brand">
        <img src={logo} alt="" width={32} height={32} />
        Trackily Bridge
      </p>
      {ORDER.map((screen) => (
        <button
          key={screen}
          title={words.screens[screen]}
          aria-current={screen === destination.screen ? 'page' : undefined}
          onClick={() => go({ screen })}
        >
          <Icon name={screen} />
          {words.screens[screen]}
        </button>
      ))}
      <div class="sidebar-status" role="status">
        {state.paused && <Badge tone="warning">{words.paused}</Badge>}
        {state.waiting > 0 && (
          <button class="link" onClick={window.bridge.showPrompt}>
            <Badge tone="accent">{words.waiting(state.waiting)}</Badge>
          </button>
        )}
      </div>
      <small class="muted">Version {state.version}</small>
    </nav>
  );
}
