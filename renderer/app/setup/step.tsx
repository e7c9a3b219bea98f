import type { ComponentChildren, VNode } from 'preact';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { useMessages } from '../context.ts';
import { Icon } from '../parts/icon.tsx';

interface StepProps {
  number: number;
  title: string;
  progress: 'later' | 'current' | 'done';
  children: ComponentChildren;
}

export function Step({ number, title, progress, children }: StepProps): VNode {
  const words = useMessages(setupMessages);
  return (
    <li class={`row step ${progress}`} aria-current={progress === 'current' ? 'step' : undefined}>
      {progress === 'done' ? (
        <span class="step-mark success" role="img" aria-label={words.stepDone}>
          <Icon name="check" />
        </span>
      ) : (
        <span class="step-mark">{number}</span>
      )}
      <div class="section grow">
        <h2>{title}</h2>
        {children}
      </div>
    </li>
  );
}
