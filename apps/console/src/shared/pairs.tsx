import type { ReactElement, ReactNode } from 'react';

export type Fact = readonly [label: string, value: ReactNode];

/** Labels and their values. */
export function Pairs({ className, of }: { className: string; of: readonly Fact[] }): ReactElement {
  return (
    <dl className={className}>
      {of.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
