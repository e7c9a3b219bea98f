import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { proseLines } from '../../common/approval-text.ts';
import { readField, type Entry } from '../../common/form.ts';
import type { PromptPage } from '../../common/ipc.ts';
import type { Language } from '../../common/language.ts';
import { promptMessages } from '../../common/messages/prompts.ts';
import { visibleText } from '../../common/plain-text.ts';
import { Field } from './field.tsx';
import { Frame } from './frame.tsx';
import { Lines } from './lines.tsx';

function Address({ url, language }: { url: string; language: Language }): VNode {
  const words = promptMessages[language];
  const { href, protocol, host, hostname } = new URL(url);
  // Counted back from the path: in https://bank.example@other.example/ the first name is not the host.
  const hostEnd = href.indexOf('/', `${protocol}//`.length);
  return (
    <div class="address">
      <p>
        {words.opensSite} <strong>{hostname}</strong>
      </p>
      {/(^|\.)xn--/.test(hostname) && (
        <p class="warning" role="alert">
          {words.punycode}
        </p>
      )}
      <h2>{words.wholeAddress}</h2>
      <pre>
        {href.slice(0, hostEnd - host.length)}
        <mark>{host}</mark>
        {href.slice(hostEnd)}
      </pre>
    </div>
  );
}

export function Question({ page }: { page: Extract<PromptPage, { kind: 'question' }> }): VNode {
  const { language } = page;
  const { question, subject } = page.prompt;
  const words = promptMessages[language];
  const fields = question.kind === 'form' ? question.fields : [];
  const message = useMemo(() => proseLines(question.message), [question]);
  const [entries, setEntries] = useState(page.entries);
  const [checked, setChecked] = useState(fields.map(() => false));
  const errors = fields.map((field, at) => readField(field, entries[at], language).error);

  function enter(at: number, entry: Entry): void {
    const typed = entries.with(at, entry);
    setEntries(typed);
    void window.promptWindow.keep(typed);
  }

  function send(event: Event): void {
    event.preventDefault();
    const wrong = errors.findIndex(Boolean);
    if (wrong < 0) return void window.promptWindow.reply({ action: 'accept', entries });
    setChecked(fields.map(() => true));
    document.querySelectorAll('.field')[wrong]?.querySelector<HTMLElement>('input, select')?.focus();
  }

  const agree = question.kind === 'url' ? words.openPage : fields.length > 0 ? words.send : words.accept;
  const buttons = (
    <>
      <button type="button" onClick={() => window.promptWindow.reply({ action: 'decline' })}>
        {words.decline}
      </button>
      <button type="submit" form="answer" class="primary">
        {agree}
      </button>
    </>
  );
  return (
    <Frame
      page={page}
      heading={page.prompt.heading}
      tool={visibleText(subject)}
      startOnCancel={fields.length === 0}
      buttons={buttons}
    >
      <form id="answer" noValidate onSubmit={send}>
        <div class="message">
          <Lines lines={message} language={language} />
        </div>
        {question.kind === 'url' && <Address url={question.url} language={language} />}
        {fields.map((field, at) => (
          <Field
            id={`field-${at}`}
            field={field}
            entry={entries[at]}
            error={checked[at] ? errors[at] : undefined}
            language={language}
            onEntry={(entry) => enter(at, entry)}
            onLeave={() => setChecked((before) => before.with(at, true))}
          />
        ))}
      </form>
    </Frame>
  );
}
