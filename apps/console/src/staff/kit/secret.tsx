import type { ReactElement } from 'react';
import { messages } from '../../shared/language.js';
import { Note } from './page.js';
import { Id } from './values.js';

const t = messages({
  en: { once: 'Copy it now. It is never shown again.' },
  zh: { once: '请立即复制保存，之后将无法再次查看。' },
});

export function Secret({ value }: { value: string }): ReactElement {
  return (
    <>
      <Note tone="yellow">{t.once}</Note>
      <div className="card">
        <Id id={value} whole />
      </div>
    </>
  );
}
