import { Button, type ButtonProps, Group, Modal, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';
import { ConnectionError, ServerError } from '#client';
import { type Money, toDecimal } from '#core/money';
import { messages } from '../../shared/language.js';
import { describeError } from '../../shared/states.js';
import { Answers } from './answers.js';
import { noticeSignOut, queries } from './api.js';
import { Note } from './page.js';
import { toast } from './toast.js';

const t = messages({
  en: { cancel: 'Cancel', close: 'Close', done: 'Done' },
  zh: { cancel: '取消', close: '关闭', done: '完成' },
});

const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/**
 * The key under which a form is sent. A refusal sticks to its key, so a corrected form needs another. But once an
 * attempt may have got through, the key never changes: the next one then finds its outcome and moves no money twice.
 */
function useIdempotencyKey(): { take: () => string; refused: (error: unknown) => void } {
  const held = useRef<{ key?: string; mayHaveLanded?: boolean }>({}).current;
  return {
    take: () => (held.key ??= newKey()),
    refused: (error) => {
      held.mayHaveLanded ||= error instanceof ConnectionError || error instanceof ServerError;
      if (!held.mayHaveLanded) held.key = undefined;
    },
  };
}

interface FormProps<Result> {
  /** The button's text. */
  verb: string;
  danger?: boolean;
  submit: (answers: Answers, idempotencyKey: string) => Promise<Result>;
  onDone?: (result: Result) => void;
  onCancel?: () => void;
  onBusy?: (busy: boolean) => void;
  children?: ReactNode;
}

/** Sends its fields, shows why if that fails, and has every query asked again. */
export function Form<Result>(props: FormProps<Result>): ReactElement {
  const { verb, danger, submit, onDone, onCancel, onBusy, children } = props;
  const key = useIdempotencyKey();
  const sending = useMutation({
    mutationFn: (answers: Answers) => submit(answers, key.take()),
    onMutate: () => onBusy?.(true),
    onSuccess: (result) => onDone?.(result),
    onError: (error) => {
      key.refused(error);
      noticeSignOut(error);
    },
    onSettled: () => {
      onBusy?.(false);
      void queries.invalidateQueries();
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!sending.isPending) sending.mutate(new Answers(new FormData(event.currentTarget)));
      }}
    >
      <Stack gap="sm">
        {children}
        {sending.error && <Note tone="red">{describeError(sending.error)}</Note>}
        <Group justify={onCancel ? 'flex-end' : 'flex-start'} gap="xs" mt={4}>
          {onCancel && (
            <Button variant="default" disabled={sending.isPending} onClick={onCancel}>
              {t.cancel}
            </Button>
          )}
          <Button type="submit" color={danger ? 'red' : undefined} loading={sending.isPending}>
            {verb}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

interface ActionProps<Result> extends Pick<FormProps<Result>, 'danger' | 'submit' | 'onDone' | 'children'> {
  label: string;
  /** The dialog's title and its button's text. Both default to the label. */
  title?: string;
  verb?: string;
  hint?: ReactNode;
  look?: 'primary' | 'plain' | 'row';
  wide?: boolean;
  disabled?: boolean;
  /** What to say afterwards. */
  done?: string | ((result: Result) => string);
  /** Keeps the dialog open to show the result, such as a secret that is given only once. */
  show?: (result: Result) => ReactNode;
}

const LOOKS: Record<string, ButtonProps> = {
  primary: { size: 'xs' },
  plain: { size: 'xs', variant: 'default' },
  row: { size: 'compact-xs', variant: 'subtle' },
};

/** Mounted only while it is open, so that each time starts afresh. */
function Dialog<Result>({ close, ...props }: ActionProps<Result> & { close: () => void }): ReactElement {
  const { label, title = label, verb = label, hint, wide, done, show } = props;
  const [outcome, setOutcome] = useState<{ result: Result }>();
  const [busy, setBusy] = useState(false);
  const finish = (result: Result): void => {
    if (done !== undefined) toast(typeof done === 'string' ? done : done(result));
    if (show) setOutcome({ result });
    else close();
    props.onDone?.(result);
  };
  return (
    <Modal
      opened
      onClose={() => busy || close()}
      title={title}
      size={wide ? 'xl' : 'md'}
      closeOnClickOutside={false}
      closeButtonProps={{ 'aria-label': t.close }}
    >
      {outcome ? (
        <Stack gap="sm">
          {show?.(outcome.result)}
          <Button ml="auto" onClick={close}>
            {t.done}
          </Button>
        </Stack>
      ) : (
        <Form {...props} verb={verb} onDone={finish} onCancel={close} onBusy={setBusy}>
          {hint && (
            <Text component="div" size="sm" c="dimmed">
              {hint}
            </Text>
          )}
          {props.children}
        </Form>
      )}
    </Modal>
  );
}

/** A button that opens a form. Nothing in the console changes on one click. */
export function Action<Result>(props: ActionProps<Result>): ReactElement {
  const { label, look = 'plain', danger, disabled } = props;
  const button = useRef<HTMLButtonElement>(null);
  // The props are kept as they were on opening: a form is sent against the version that its fields were filled from.
  const [opened, setOpened] = useState<ActionProps<Result>>();
  const close = (): void => {
    setOpened(undefined);
    button.current?.focus();
  };
  const color = danger && look === 'row' ? 'red' : undefined;
  return (
    <>
      <Button ref={button} {...LOOKS[look]} color={color} disabled={disabled} onClick={() => setOpened(props)}>
        {label}
      </Button>
      {opened && <Dialog {...opened} close={close} />}
    </>
  );
}

export function Pair({ children }: { children: ReactNode }): ReactElement {
  return <div className="pair">{children}</div>;
}

interface MoneyFieldProps {
  name: string;
  label: string;
  currency: string;
  amountMinor?: Money['amountMinor'];
  description?: string;
  required?: boolean;
}

export function MoneyField({ currency, amountMinor, required = true, ...props }: MoneyFieldProps): ReactElement {
  return (
    <TextInput
      {...props}
      required={required}
      inputMode="decimal"
      autoComplete="off"
      defaultValue={amountMinor === undefined ? undefined : toDecimal({ amountMinor, currency })}
      rightSection={<Text size="xs">{currency}</Text>}
      rightSectionWidth={44}
    />
  );
}

/** A row's button that opens something to look at. */
export function Peek({ label, children }: { label: string; children: ReactNode }): ReactElement {
  const [opened, setOpened] = useState(false);
  return (
    <>
      <Button {...LOOKS.row} onClick={() => setOpened(true)}>
        {label}
      </Button>
      <Modal
        opened={opened}
        onClose={() => setOpened(false)}
        title={label}
        size="xl"
        closeButtonProps={{ 'aria-label': t.close }}
      >
        {children}
      </Modal>
    </>
  );
}
