import { Button, NativeSelect, TextInput } from '@mantine/core';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { messages } from '../../shared/language.js';
import { choices, term } from './terms.js';
import { pathTo } from './values.js';
import { w } from './words.js';

const t = messages({
  en: { clear: 'Clear', more: 'More', apply: 'Apply', show: 'Show' },
  zh: { clear: '清除', more: '更多', apply: '筛选', show: '显示' },
});

/** These choose how a page is shown, and narrow nothing. */
const SETTINGS = ['lang', 'view', 'book'];

export interface Filters {
  get: (name: string) => string | undefined;
  /** The value, if it is one of these. */
  oneOf: <Code extends string>(name: string, codes: readonly Code[]) => Code | undefined;
  set: (changes: Record<string, string | undefined>) => void;
  /** The `from` and `to` days, in the reader's time zone, as instants with an exclusive end. */
  range: { from?: string; to?: string };
  any: boolean;
}

function startOfDay(day: string | undefined, daysLater: number): string | undefined {
  const at = new Date(`${day ?? ''}T00:00`);
  at.setDate(at.getDate() + daysLater);
  return Number.isNaN(at.getTime()) ? undefined : at.toISOString();
}

/** Filters live in the address, so that a search can be bookmarked and sent to a colleague. */
export function useFilters(): Filters {
  const [params, setParams] = useSearchParams();
  const get = (name: string): string | undefined => (params.get(name) ? (params.get(name) ?? '') : undefined);
  return {
    get,
    oneOf: (name, codes) => codes.find((code) => code === get(name)),
    set: (changes) => {
      const all = Object.entries({ ...Object.fromEntries(params), ...changes });
      setParams(new URLSearchParams(all.flatMap(([name, value]) => (value ? [[name, value]] : []))));
    },
    range: { from: startOfDay(get('from'), 0), to: startOfDay(get('to'), 1) },
    any: [...params.keys()].some((name) => !SETTINGS.includes(name)),
  };
}

/** Its fields apply together, on Enter or on Apply. Unless it is `whole` or in use, a phone shows its first two. */
export function FilterBar({ children, whole = false }: { children: ReactNode; whole?: boolean }): ReactElement {
  const { get, set, any } = useFilters();
  const [path] = useLocation();
  const [unfolded, setUnfolded] = useState(whole);
  const isFolded = !unfolded && !any;
  const apply = (form: HTMLFormElement): void =>
    set(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, (value as string).trim()])));
  return (
    <form
      role="search"
      className="filters"
      data-folded={isFolded || undefined}
      onSubmit={(event) => {
        event.preventDefault();
        apply(event.currentTarget);
      }}
      onChange={({ target, currentTarget }) => {
        if (target instanceof HTMLSelectElement) apply(currentTarget);
      }}
    >
      {children}
      <div>
        <Button type="submit" variant="default" size="xs">
          {t.apply}
        </Button>
        {isFolded && (
          <Button
            className="unfold"
            hiddenFrom="md"
            variant="subtle"
            size="xs"
            ml={4}
            onClick={() => setUnfolded(true)}
          >
            {t.more}
          </Button>
        )}
        {any && (
          <Button
            component={Link}
            href={pathTo(path, Object.fromEntries(SETTINGS.map((name) => [name, get(name)])))}
            variant="subtle"
            size="xs"
            ml={4}
          >
            {t.clear}
          </Button>
        )}
      </div>
    </form>
  );
}

interface FilterProps {
  name: string;
  label: string;
}

/** What is typed gives way when the address changes, as on Back. */
function useTyped(name: string): { value: string; onChange: (event: { target: { value: string } }) => void } {
  const applied = useFilters().get(name) ?? '';
  const [typed, setTyped] = useState({ over: applied, value: applied });
  if (typed.over !== applied) setTyped({ over: applied, value: applied });
  return { value: typed.value, onChange: ({ target }) => setTyped({ over: applied, value: target.value }) };
}

export function TextFilter({
  suggestions,
  ...props
}: FilterProps & { type?: 'date'; suggestions?: string[] }): ReactElement {
  const list = suggestions && `${props.name}-suggestions`;
  return (
    <div>
      <TextInput size="xs" autoComplete="off" list={list} {...props} {...useTyped(props.name)} />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </div>
  );
}

export function ChoiceFilter({
  codes,
  required,
  ...props
}: FilterProps & { codes: readonly string[]; required?: boolean }): ReactElement {
  const data = [...(required ? [] : [{ value: '', label: w.all }]), ...choices(codes)];
  return <NativeSelect size="xs" data={data} {...props} {...useTyped(props.name)} />;
}

export function DayFilters(): ReactElement {
  return (
    <>
      <TextFilter type="date" name="from" label={w.from} />
      <TextFilter type="date" name="to" label={w.to} />
    </>
  );
}

interface TabsProps<Code> {
  name: string;
  value: Code;
  codes: readonly Code[];
  labelOf?: (code: Code) => string;
}

export function FilterTabs<Code extends string>({ name, value, codes, labelOf = term }: TabsProps<Code>): ReactElement {
  const { set } = useFilters();
  return (
    <div className="tabs" role="group" aria-label={t.show}>
      {codes.map((code) => (
        <button key={code} type="button" aria-pressed={code === value} onClick={() => set({ [name]: code })}>
          {code === 'all' ? w.all : labelOf(code)}
        </button>
      ))}
    </div>
  );
}
