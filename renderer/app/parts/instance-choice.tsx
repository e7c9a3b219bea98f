import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InstanceState } from '../../../common/app-state.ts';
import { windowMessages } from '../../../common/messages/window.ts';
import { useApp, useMessages } from '../context.ts';
import { Select } from './controls.tsx';

/** The instance that a screen is about, and the select that changes it when there are several. */
export function useInstanceChoice(): { instance: InstanceState | undefined; picker: VNode | null } {
  const { instances } = useApp().state;
  const words = useMessages(windowMessages);
  const [chosenId, choose] = useState<string>();
  const instance = instances.find(({ id }) => id === chosenId) ?? instances[0];
  const options = instances.map(({ id, name }) => [id, name] as const);
  const picker = <Select label={words.instance} value={instance?.id} options={options} onValue={choose} />;
  return { instance, picker: instances.length > 1 ? picker : null };
}
