import { ActionIcon, Anchor, Badge, CopyButton, Text } from '@mantine/core';
import { Check, Copy } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'wouter';
import type { Schemas } from '#client';
import { isCurrency, type Money } from '#core/money';
import { calendarDay, count, dateTime, exactTime, money } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import type { Tone } from './glossaries/glossary.js';
import { term, toneOf } from './terms.js';
import { w } from './words.js';

const t = messages({ en: { copy: 'Copy', copied: 'Copied' }, zh: { copy: '复制', copied: '已复制' } });

export function Pill({ tone, children }: { tone: Tone; children: ReactNode }): ReactElement {
  return (
    <Badge className="pill" variant="light" radius="sm" tt="none" fz="xs" fw={500} bg={`${tone}.1`} c={`${tone}.8`}>
      {children}
    </Badge>
  );
}

export function Status({ code }: { code: string }): ReactElement {
  return <Pill tone={toneOf(code)}>{term(code)}</Pill>;
}

/** A statement may name a currency that ISO 4217 does not. Its amounts are in hundredths. */
export function amount(amountMinor: number, currency: string): string {
  return isCurrency(currency) ? money({ amountMinor, currency }) : [currency, count(amountMinor / 100)].join(' ');
}

export function Amount({ of }: { of: Money }): ReactElement {
  return <span className="amount">{amount(of.amountMinor, of.currency)}</span>;
}

export function Time({ at, exact = false }: { at: string; exact?: boolean }): ReactElement {
  return (
    <time dateTime={at} title={exactTime(at)}>
      {exact ? exactTime(at) : dateTime(at)}
    </time>
  );
}

/** The UTC days of a range whose end is exclusive. */
export function daysOf({ from, to }: { from?: string; to?: string }): string {
  if (from === undefined || to === undefined) return '—';
  const [first, last] = [calendarDay(from), calendarDay(new Date(Date.parse(to) - 1).toISOString())];
  return first === last ? first : `${first} – ${last}`;
}

export function Dim({ children }: { children: ReactNode }): ReactElement {
  return (
    <Text span inherit c="dimmed" fw={400}>
      {children}
    </Text>
  );
}

export function To({ href, children }: { href: string; children: ReactNode }): ReactElement {
  return (
    <Anchor component={Link} href={href} inherit>
      {children}
    </Anchor>
  );
}

/** A path in the console, with the query's missing values left out. */
export function pathTo(path: string, query: Record<string, string | number | null | undefined>): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value || value === 0 ? [[name, String(value)]] : []));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs).toString()}` : path;
}

const SHORT_ID_LENGTH = 22;

export function shortId(id: string): string {
  return id.length > SHORT_ID_LENGTH ? `${id.slice(0, 8)}…${id.slice(-8)}` : id;
}

export function Code({ children }: { children: string }): ReactElement {
  return (
    <code className="code">
      <Untrusted>{children}</Untrusted>
    </code>
  );
}

/** An id, a hash or a secret, to be copied whole. */
export function Id({ id, href, whole = false }: { id: string; href?: string; whole?: boolean }): ReactElement {
  const text = <Code>{whole ? id : shortId(id)}</Code>;
  return (
    <span className="id" title={id} data-whole={whole || undefined}>
      {href === undefined ? text : <To href={href}>{text}</To>}
      <CopyButton value={id}>
        {({ copied, copy }) => (
          <ActionIcon variant="subtle" color="gray" size="sm" aria-label={copied ? t.copied : t.copy} onClick={copy}>
            {copied ? <Check size={13} /> : <Copy size={13} />}
          </ActionIcon>
        )}
      </CopyButton>
    </span>
  );
}

/** A name in a wide table. A long one is cut short, or it would push every row's later columns out of view. */
export function ShortName({ children }: { children: string }): ReactElement {
  return (
    <span className="short-name" title={children}>
      <Untrusted>{children}</Untrusted>
    </span>
  );
}

export function UserId({ id }: { id: string | null | undefined }): ReactElement {
  return id ? <Untrusted>{id}</Untrusted> : <Dim>{w.erased}</Dim>;
}

/** These act so often that their role says enough. */
const UNNAMED_ROLES = ['user', 'app', 'orchestrator'];

/** Who acted: by name if they were signed in to the console, and otherwise by their id. */
export function Who({ actor }: { actor: Schemas['Actor'] | undefined }): ReactElement {
  if (!actor) return <Dim>{term('system')}</Dim>;
  const { role, id, name = UNNAMED_ROLES.includes(role) ? undefined : id } = actor;
  return (
    <span title={id}>
      {term(role)}
      {name !== undefined && (
        <>
          {' · '}
          <Untrusted>{name}</Untrusted>
        </>
      )}
    </span>
  );
}

/** When a step of a timeline was taken, and by whom. */
export function Stamp({ at, actor }: { at: string; actor: readonly Schemas['Actor'][] }): ReactElement {
  return (
    <>
      <Time at={at} exact /> · <Who actor={actor[0]} />
    </>
  );
}

/** Folded away under its label. */
export function Json({ value, label }: { value: unknown; label: string }): ReactElement {
  return (
    <details>
      <summary>{label}</summary>
      <pre className="json" tabIndex={0} role="group" aria-label={label}>
        <Untrusted>{JSON.stringify(value ?? null, null, 2)}</Untrusted>
      </pre>
    </details>
  );
}
