import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { settingsMessages } from '../../../common/messages/window-settings.ts';
import type { Preferences } from '../../../common/preferences.ts';
import { useApp, useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { formatSeconds, formatUnit } from '../format.ts';
import { optionsOf, Select } from '../parts/controls.tsx';
import { OperationDialog } from '../parts/dialog.tsx';
import { ProblemNotice } from '../parts/notice.tsx';
import { Caption, Section } from '../parts/page.tsx';

const DEADLINES = [30, 50, 120, 220, 600];
const RETENTIONS = [7, 30, 90, 365];

/** The usual values, and the stored one even if it is not among them. */
function amounts(
  usual: number[],
  stored: number | null,
  name: (amount: number) => string,
): [number, string][] {
  const all = new Set(stored === null ? usual : [...usual, stored]);
  return [...all].toSorted((a, b) => a - b).map((amount) => [amount, name(amount)]);
}

export function General(): VNode {
  const { preferences, language, hasUpdateFeed } = useApp().state;
  const words = useMessages(settingsMessages);
  const action = useAction();
  const [shorterRetention, setShorterRetention] = useState<number>();
  const set = (change: Partial<Preferences>): void => void action.run('preferences.set', change);
  const days = (count: number): string => formatUnit(count, 'day', language);
  const deadlines = amounts(DEADLINES, preferences.deadlineSeconds, (seconds) =>
    formatSeconds(seconds, language),
  );

  const switchOf = (name: 'startAtLogin' | 'checkForUpdates', hint: string): VNode => (
    <label class="row line">
      <Caption title={words[name]} hint={hint} />
      <input
        type="checkbox"
        role="switch"
        checked={preferences[name]}
        onChange={(event) => set({ [name]: event.currentTarget.checked })}
      />
    </label>
  );

  return (
    <Section title={words.general}>
      <div class="card">
        <label class="row line">
          <Caption title={words.deadline} hint={words.deadlineHint} />
          <Select<number | null>
            value={preferences.deadlineSeconds}
            options={[[null, words.automatic], ...deadlines]}
            onValue={(deadlineSeconds) => set({ deadlineSeconds })}
          />
        </label>
        {switchOf('startAtLogin', words.startAtLoginHint)}
        {hasUpdateFeed && switchOf('checkForUpdates', words.checkForUpdatesHint)}
        <label class="row line">
          <Caption title={words.language} />
          <Select
            value={preferences.language}
            options={optionsOf({ system: words.systemLanguage, en: 'English', fr: 'Français' })}
            onValue={(choice) => set({ language: choice })}
          />
        </label>
        <label class="row line">
          <Caption title={words.retention} hint={words.retentionHint} />
          <Select
            value={shorterRetention ?? preferences.retentionDays}
            options={amounts(RETENTIONS, preferences.retentionDays, days)}
            onValue={(retentionDays) =>
              retentionDays < preferences.retentionDays
                ? setShorterRetention(retentionDays)
                : set({ retentionDays })
            }
          />
        </label>
      </div>
      <ProblemNotice problem={action.problem} />
      {shorterRetention !== undefined && (
        <OperationDialog
          title={words.shortenTitle(days(shorterRetention))}
          label={words.shorten}
          danger
          operation="preferences.set"
          input={{ retentionDays: shorterRetention }}
          onClose={() => setShorterRetention(undefined)}
        >
          <p>{words.shortenHint}</p>
        </OperationDialog>
      )}
    </Section>
  );
}
