import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { windowMessages } from '../../../common/messages/window.ts';
import type { OperationInput, OperationName } from '../../../common/operations.ts';
import { useMessages } from '../context.ts';
import { useAction } from '../engine.ts';
import { BusyButton } from './controls.tsx';
import { ProblemNotice } from './notice.tsx';

interface DialogProps {
  title: string;
  onClose(): void;
  /** Without it the dialog only informs, and its button reads Close. */
  submit?: { label: string; busy: boolean; danger?: boolean; run(): void };
  extraButton?: ComponentChildren;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, submit, extraButton, children }: DialogProps): VNode {
  const words = useMessages(windowMessages);
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Closing, unlike removal, gives the focus back to the button that opened it.
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={element} aria-labelledby={titleId} onCancel={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit?.run();
        }}
      >
        <h2 id={titleId}>{title}</h2>
        <div class="dialog-body stack">{children}</div>
        <div class="line">
          {extraButton}
          <span class="grow" />
          <button type="button" onClick={onClose}>
            {submit ? words.cancel : words.close}
          </button>
          {submit && (
            <BusyButton class={submit.danger ? 'danger' : 'primary'} busy={submit.busy}>
              {submit.label}
            </BusyButton>
          )}
        </div>
      </form>
    </dialog>
  );
}

interface OperationDialogProps<Name extends OperationName> extends Omit<DialogProps, 'submit'> {
  label: string;
  danger?: boolean;
  operation: Name;
  input: OperationInput<Name>;
}

/** Runs one operation when the person confirms, and closes unless it fails. */
export function OperationDialog<Name extends OperationName>(props: OperationDialogProps<Name>): VNode {
  const { title, label, danger, onClose } = props;
  const action = useAction();
  async function run(): Promise<void> {
    if ((await action.run(props.operation, props.input)).ok) onClose();
  }
  return (
    <Dialog title={title} onClose={onClose} submit={{ label, danger, busy: action.busy, run }}>
      {props.children}
      <ProblemNotice problem={action.problem} />
    </Dialog>
  );
}
