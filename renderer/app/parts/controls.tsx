import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { windowMessages } from '../../../common/messages/window.ts';
import { useMessages } from '../context.ts';

interface BusyButtonProps {
  busy: boolean;
  class?: string;
  'aria-label'?: string;
  /** Without it, the button submits its form. */
  onClick?(): void;
  children: ComponentChildren;
}

/** Does nothing while busy. It is not `disabled`, which would take the keyboard's focus away from it. */
export function BusyButton({ busy, onClick, ...rest }: BusyButtonProps): VNode {
  return (
    <button
      {...rest}
      type={onClick ? 'button' : 'submit'}
      aria-disabled={busy}
      onClick={(event) => (busy ? event.preventDefault() : onClick?.())}
    />
  );
}

export function CopyButton({ text, children }: { text: string; children: string }): VNode {
  const words = useMessages(windowMessages);
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <button
      type="button"
      aria-live="polite"
      onClick={() => window.bridge.copy(text).then(() => setCopied(true))}
    >
      {copied ? words.copied : children}
    </button>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface TextInputProps {
  type?: 'password' | 'search';
  value: string;
  onValue(value: string): void;
  placeholder?: string;
  readOnly?: boolean;
  autofocus?: boolean;
  'aria-label'?: string;
  'aria-invalid'?: boolean;
}

export function TextInput({ type, onValue, autofocus, ...rest }: TextInputProps): VNode {
  const element = useRef<HTMLInputElement>(null);
  // The attribute works only once in a page's life.
  useEffect(() => {
    if (autofocus) element.current?.focus();
  }, []);
  return (
    <input
      ref={element}
      {...(type === 'password' ? { type } : type === 'search' ? { type } : {})}
      {...rest}
      maxLength={4096}
      spellcheck={false}
      autocomplete="off"
      onInput={(event) => onValue(event.currentTarget.value)}
    />
  );
}

export function SearchInput({ label, ...rest }: TextInputProps & { label: string }): VNode {
  return <TextInput {...rest} type="search" aria-label={label} placeholder={label} />;
}

interface SelectProps<Value> {
  /** For a select that is not inside a label. */
  label?: string;
  value: Value;
  options: (readonly [Value, string])[];
  onValue(value: Value): void;
}

export function Select<Value>({ label, value, options, onValue }: SelectProps<Value>): VNode {
  function choose(index: number): void {
    const option = options[index];
    if (option) onValue(option[0]);
  }
  return (
    <select
      aria-label={label}
      value={String(value)}
      onChange={(event) => choose(event.currentTarget.selectedIndex)}
    >
      {options.map(([key, text]) => (
        <option key={key} value={String(key)}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A table of names as a select's options, in the table's order. */
export function optionsOf<Key extends string>(names: Record<Key, string>): [Key, string][] {
  return Object.entries(names) as [Key, string][];
}

interface FilterProps<Key extends string> {
  label: string;
  all: string;
  names: Record<Key, string>;
  value: Key | undefined;
  onValue(value: Key | undefined): void;
}

export function Filter<Key extends string>({ all, names, ...rest }: FilterProps<Key>): VNode {
  return <Select<Key | undefined> {...rest} options={[[undefined, all], ...optionsOf(names)]} />;
}
