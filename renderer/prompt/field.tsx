import type { VNode } from 'preact';
import type { Entry } from '../../common/form.ts';
import type { Language } from '../../common/language.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import { visibleText } from '../../common/plain-text.ts';
import type { FormField } from '../../common/prompts.ts';

interface FieldProps {
  id: string;
  field: FormField;
  entry: Entry | undefined;
  error: string | undefined;
  language: Language;
  onEntry(entry: Entry): void;
  onLeave(): void;
}

const INPUT_TYPES = { email: 'text', uri: 'text', date: 'date', 'date-time': 'datetime-local' } as const;

/** A half-typed date reads as empty. This stands in for it, so that it is an error instead of being left out. */
const HALF_TYPED = '?';

function Control({ id, field, entry, error, language, onEntry }: FieldProps): VNode {
  const shared = { 'aria-invalid': error !== undefined, 'aria-describedby': `${id}-notes` };
  const chosen = Array.isArray(entry) ? entry : [];
  switch (field.kind) {
    case 'boolean':
      return (
        <input
          {...shared}
          id={id}
          type="checkbox"
          checked={entry === true}
          onChange={() => onEntry(entry !== true)}
        />
      );
    case 'choice':
      return (
        <select
          {...shared}
          id={id}
          aria-required={field.required}
          value={chosen[0] ?? ''}
          onChange={({ currentTarget: { value } }) => onEntry(value === '' ? [] : [Number(value)])}
        >
          {field.choices.every(({ value }) => value !== field.default) && (
            <option value="">{promptMessages[language].choose}</option>
          )}
          {field.choices.map(({ label }, at) => (
            <option value={at}>{visibleText(label)}</option>
          ))}
        </select>
      );
    case 'choices':
      return (
        <div class="options">
          {field.choices.map(({ label }, at) => (
            <label class="option">
              <input
                {...shared}
                type="checkbox"
                checked={chosen.includes(at)}
                onChange={() =>
                  onEntry(chosen.includes(at) ? chosen.filter((other) => other !== at) : [...chosen, at])
                }
              />
              {visibleText(label)}
            </label>
          ))}
        </div>
      );
    case 'text':
    case 'number': {
      // Numbers are typed as text, since a number control accepts only the system's own decimal mark.
      const type = field.kind === 'text' && field.format ? INPUT_TYPES[field.format] : 'text';
      const read = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void =>
        onEntry(input.validity.badInput ? HALF_TYPED : input.value);
      return (
        <input
          {...shared}
          id={id}
          type={type as 'text'}
          class={field.kind}
          aria-required={field.required}
          defaultValue={String(entry ?? '')}
          onInput={read}
          onKeyUp={read}
        />
      );
    }
  }
}

export function Field(props: FieldProps): VNode {
  const { id, field, error, language, onLeave } = props;
  const name = (
    <>
      {visibleText(field.label)}
      {!field.required && field.kind !== 'boolean' && (
        <span class="muted"> ({promptMessages[language].optional})</span>
      )}
    </>
  );
  const notes = (
    <div id={`${id}-notes`} class="notes">
      {field.description && <small class="muted">{visibleText(field.description)}</small>}
      <small class="error" aria-live="polite">
        {error}
      </small>
    </div>
  );
  const control = <Control {...props} />;
  if (field.kind === 'choices') {
    return (
      <fieldset class="field" onFocusOut={onLeave}>
        <legend>{name}</legend>
        {control}
        {notes}
      </fieldset>
    );
  }
  return (
    <div class="field" onFocusOut={onLeave}>
      {field.kind === 'boolean' ? (
        <label class="option">
          {control}
          {name}
        </label>
      ) : (
        <>
          <label for={id}>{name}</label>
          {control}
        </>
      )}
      {notes}
    </div>
  );
}
