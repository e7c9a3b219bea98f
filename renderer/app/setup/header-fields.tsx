import type { VNode } from 'preact';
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

export function HeaderFields({ headers, stored = [], readOnly, onChange }: HeaderFieldsProps): VNode {
  const words = useMessages(setupMessages);

  /** A whole `Name: value` line, as Cloudflare copies it, fills both fields, so that the value is not left in view. */
  function withName(header: Header, text: string): Header {
    const [, name, value] = /^([^:]+):\s*(\S.{5,})$/.exec(text) ?? [];
    return name && value ? { name, value } : { ...header, name: text };
  }

  return (
    <div class="section">
      {headers.map((header, position) => (
        <div key={position} class="header-row">
          <Field label={words.headerName}>
            <TextInput
              autofocus={header.name === ''}
              placeholder={EXAMPLES[position]}
              readOnly={readOnly}
              value={header.name}
              onValue={(text) => onChange(headers.with(position, withName(header, text)))}
            />
          </Field>
          <Field label={words.headerValue}>
            <TextInput
              type="password"
              placeholder={stored.includes(header.name) ? words.headerUnchanged : undefined}
              readOnly={readOnly}
              value={header.value}
              onValue={(value) => onChange(headers.with(position, { ...header, value }))}
            />
          </Field>
          <button type="button" onClick={() => onChange(headers.toSpliced(position, 1))}>
            {words.removeHeader}
          </button>
        </div>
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
