import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { alertScreenMessages } from '../../../common/messages/window-alerts.ts';
import { fieldLabel } from '../../../common/watch-text.ts';
import { MAX_CONDITIONS, type RecordCondition, type RecordRule } from '../../../common/watches.ts';
import { useLanguage, useMessages } from '../context.ts';
import { useQuery } from '../engine.ts';
import { optionsOf, Select, TextInput } from '../parts/controls.tsx';
import { Notice, Pending } from '../parts/notice.tsx';
import { limitText, readLimit } from './limit.ts';
import { MatchList } from './match-list.tsx';

/** A condition as it is being typed. */
type Draft = Omit<RecordCondition, 'limit'> & { text: string };

interface RecordFormProps {
  instanceId: string;
  kind: string;
  watch?: RecordRule;
  submitted: boolean;
  onChoice(choice: RecordRule | undefined): void;
}

/** The conditions of a watch on every record of a kind, and the records that meet them now. */
export function RecordForm({ instanceId, kind, watch, submitted, onChoice }: RecordFormProps): VNode {
  const words = useMessages(alertScreenMessages);
  const language = useLanguage();
  const outline = useQuery('watches.outline', { instanceId, kind });
  const draftsOf = (where: RecordCondition[]): Draft[] =>
    where.map(({ field, side, limit }) => ({ field, side, text: limitText(limit, language) }));
  const [typed, setDrafts] = useState(watch && draftsOf(watch.where));
  const [skipPaused, setSkipPaused] = useState(watch?.skipPaused ?? false);

  const { fields = [], templates = [], hasPaused } = outline.value ?? {};
  const blank = (used: Draft[]): Draft => ({
    field: fields.find((field) => !used.some((draft) => draft.field === field)) ?? fields[0] ?? '',
    side: 'below',
    text: '',
  });
  const drafts =
    typed ?? (templates[0] ? draftsOf(templates[0].where) : fields.length > 0 ? [blank([])] : []);
  const limits = drafts.map(({ text }) => readLimit(text, language));
  const where = drafts.flatMap(({ field, side }, at) => {
    const limit = limits[at]?.value;
    return limit === undefined ? [] : [{ field, side, limit }];
  });
  const rule = where.length > 0 && where.length === drafts.length ? { kind, where, skipPaused } : undefined;
  onChoice(rule);
  if (drafts.length === 0)
    return outline.value ? <Notice tone="warning">{words.noFigures}</Notice> : <Pending query={outline} />;

  const shape = (conditions: Omit<RecordCondition, 'limit'>[]): string =>
    JSON.stringify(conditions.map(({ field, side }) => [field, side]));
  const template = templates.find((each) => shape(each.where) === shape(drafts));
  const change = (at: number, part: Partial<Draft>): void =>
    setDrafts(drafts.map((draft, position) => (position === at ? { ...draft, ...part } : draft)));
  const errorAt = (at: number): string | undefined => (submitted ? limits[at]?.error : undefined);
  const error = drafts.map((_, at) => errorAt(at)).find(Boolean);
  return (
    <>
      {templates.length > 0 && (
        <div class="templates" role="group" aria-label={words.template}>
          {templates.map((each) => (
            <button
              key={each.name}
              type="button"
              aria-pressed={each === template}
              onClick={() => setDrafts(draftsOf(each.where))}
            >
              {words.templates[each.name]}
            </button>
          ))}
        </div>
      )}
      <div class="section" role="group" aria-label={words.allHold}>
        <h3>{words.allHold}</h3>
        {drafts.map((draft, at) => (
          <div key={at} class="condition">
            <Select
              label={words.figureOf(at + 1)}
              value={draft.field}
              options={[...new Set([...fields, draft.field])].map((field) => [
                field,
                fieldLabel(field, language),
              ])}
              onValue={(field) => change(at, { field })}
            />
            <Select
              label={words.sideOf(at + 1)}
              value={draft.side}
              options={optionsOf(words.sides)}
              onValue={(side) => change(at, { side })}
            />
            <TextInput
              aria-label={words.limitOf(at + 1)}
              aria-invalid={!!errorAt(at)}
              value={draft.text}
              onValue={(text) => change(at, { text })}
            />
            <button
              type="button"
              class="link"
              aria-label={words.removeCondition(at + 1)}
              disabled={drafts.length === 1}
              onClick={() => setDrafts(drafts.toSpliced(at, 1))}
            >
              ✕
            </button>
          </div>
        ))}
        <div class="line">
          {drafts.length < MAX_CONDITIONS && (
            <button type="button" class="link" onClick={() => setDrafts([...drafts, blank(drafts)])}>
              {words.addCondition}
            </button>
          )}
          <span class="grow" />
          {(hasPaused || skipPaused) && (
            <label class="line">
              <input type="checkbox" checked={skipPaused} onChange={() => setSkipPaused(!skipPaused)} />
              {words.skipPaused}
            </label>
          )}
        </div>
      </div>
      <div class="watch-preview">
        {error && <Notice tone="danger">{error}</Notice>}
        {rule ? (
          <MatchList instanceId={instanceId} rule={rule} isPreview isNew={!watch} />
        ) : (
          !error && <p class="muted">{words.typeLimits}</p>
        )}
      </div>
    </>
  );
}
