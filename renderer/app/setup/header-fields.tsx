import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { setupMessages } from '../../../common/messages/window-setup.ts';
import { useMessages } from '../context.ts';
import { Field, TextInput } from '../parts/controls.tsx';

export interface Header {
  name: string;
  value: string;
}

const EXAMPLES = ['CF-Access-Client-Id', 'CF-Access-Client-Secret'];

/** A row that was added and left blank is no header. */
export function filledIn(headers: Header[]): Header[] {
  return headers.filter(({ name, value }) => (name + value).trim() !== '');
}

interface HeaderFieldsProps {
  headers: Header[];
  /** Those whose value is in the keychain. */
  stored?: string[];
  readOnly: boolean;
  onChange(headers: Header[]): void;
}

interface HeaderRowProps {
  header: Header;
  example: string | undefined;
  isStored: boolean;
  readOnly: boolean;
  onChange(header: Header): void;
  onRemove(): void;
}

function HeaderRow({ header, example, isStored, readOnly, onChange, onRemove }: HeaderRowProps): VNode {
  const words = useMessages(setupMessages);
  const row = useRef<HTMLDivElement>(null);

  /** In a `Name: value` line, pasted or typed, what follows the colon goes to the field that hides it. */
  function changeName(text: string): void {
    const [, name, value] = /^([^:]+):\s*(.*)$/.exec(text) ?? [];
    if (name === undefined) return onChange({ ...header, name: text });
    onChange({ name, value: value || header.value });
    row.current?.querySelector<HTMLInputElement>('[type=password]')?.focus();
  }

  return (
    <div ref={row} class="header-row">
      <Field label={words.headerName}>
        <TextInput
          autofocus={header.name === ''}
          placeholder={example}
          readOnly={readOnly}
          value={header.name}
          onValue={changeName}
        />
      </Field>
      <Field label={words.headerValue}>
        <TextInput
          type="password"
          placeholder={isStored ? words.headerUnchanged : undefined}
          readOnly={readOnly}
          value={header.value}
          onValue={(value) => onChange({ ...header, value })}
        />
      </Field>
      <button type="button" onClick={onRemove}>
        {words.removeHeader}
      </button>
    </div>
  );
}

export function HeaderFields({ headers, stored = [], readOnly, onChange }: HeaderFieldsProps): VNode {
  const words = useMessages(setupMessages);
  return (
    <div class="section">
      {headers.map((header, position) => (
        <HeaderRow
          key={position}
          header={header}
          example={EXAMPLES[position]}
          isStored={stored.includes(header.name)}
          readOnly={readOnly}
          onChange={(changed) => onChange(headers.with(position, changed))}
          onRemove={() => onChange(headers.toSpliced(position, 1))}
        />
      ))}
      <p class="line spaced">
        <button type="button" class="link" onClick={() => onChange([...headers, { name: '', value: '' }])}>
          {words.addHeader}
        </button>
        <small class="muted">{headers.length > 0 ? words.headersAreSecret : words.headersHint}</small>
      </p>
    </div>
  );
}
