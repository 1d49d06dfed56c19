import { Alert, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import { ChevronLeft } from 'lucide-react';
import { type ReactElement, type ReactNode, useId } from 'react';
import { Link } from 'wouter';
import { type Fact, Pairs } from '../../shared/pairs.js';
import { Failed, Loading } from '../../shared/states.js';
import type { Tone } from './glossaries/glossary.js';

interface PageProps {
  title: string;
  badge?: ReactNode;
  hint?: ReactNode;
  back?: readonly [href: string, label: string];
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, badge, hint, back, actions, children }: PageProps): ReactElement {
  useDocumentTitle(`${title} · Countersign`);
  return (
    <Stack gap="lg">
      <div>
        {back && (
          <Link href={back[0]} className="back">
            <ChevronLeft size={14} />
            {back[1]}
          </Link>
        )}
        <Group justify="space-between" gap="sm">
          <Group gap="sm" miw={0}>
            <Title order={1} className="untrusted">
              {title}
            </Title>
            {badge}
          </Group>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
        {hint && (
          <Text component="div" c="dimmed" size="sm" mt={4} maw={720}>
            {hint}
          </Text>
        )}
      </div>
      {children}
    </Stack>
  );
}

type SectionProps = Pick<PageProps, 'title' | 'hint' | 'actions' | 'children'>;

export function Section({ title, hint, actions, children }: SectionProps): ReactElement {
  const id = useId();
  return (
    <section aria-labelledby={id} className="section">
      <Group justify="space-between" gap="xs" mb="xs" mih={30}>
        <Title order={2} id={id} className="untrusted">
          {title}
        </Title>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {hint && (
        <Text c="dimmed" size="sm" mt={-6} mb="sm" maw={720}>
          {hint}
        </Text>
      )}
      {children}
    </section>
  );
}

/** Side by side on a desk, and one above the other on a phone. */
export function Split({ even = false, children }: { even?: boolean; children: ReactNode }): ReactElement {
  return <div className={even ? 'split split-even' : 'split'}>{children}</div>;
}

/** Facts without a value are left out. */
export function Facts({ of }: { of: readonly Fact[] }): ReactElement {
  const given = of.filter(([, value]) => value !== undefined && value !== null && value !== false && value !== '');
  return <Pairs className="facts" of={given} />;
}

export function Figures({ of }: { of: readonly Fact[] }): ReactElement {
  return <Pairs className="figures" of={of} />;
}

export function Note({ tone, title, children }: { tone: Tone; title?: string; children?: ReactNode }): ReactElement {
  const styles = { title: { color: `var(--mantine-color-${tone}-8)` } };
  return (
    <Alert role={tone === 'red' ? 'alert' : 'status'} bg={`${tone}.0`} title={title} styles={styles} p="sm">
      {children}
    </Alert>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** What has loaded stays in view when a later refresh fails, under a word that it did. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactElement {
  return (
    <>
      {query.error && <Failed error={query.error} retry={query.refetch} />}
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}

export interface Moment {
  key: string | number;
  tone: Tone;
  title: ReactNode;
  meta: ReactNode;
  body?: ReactNode;
}

export function Timeline({ of }: { of: readonly Moment[] }): ReactElement {
  return (
    <ol className="timeline">
      {of.map(({ key, tone, title, meta, body }) => (
        <li key={key} data-tone={tone}>
          <Text component="div" size="sm" fw={550}>
            {title}
          </Text>
          <Text component="div" size="xs" c="dimmed">
            {meta}
          </Text>
          {body}
        </li>
      ))}
    </ol>
  );
}
