import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import { date, dateTime } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Enrol, type NewFactor } from '../factors/enrol.js';
import { useSignInMethods } from '../factors/passkeys.js';
import { useStepUp } from '../factors/step-up.js';
import { t as words } from '../factors/words.js';
import { api, queries } from '../kit/api.js';
import { Loaded } from '../kit/faults.js';
import { Card, Note, Sheet } from '../kit/parts.js';
import { Act, Rows } from './controls.js';

const t = messages({
  en: {
    title: 'Ways to confirm it is you',
    none: 'None yet. You need one for large payments and sensitive data.',
    add: 'Add or change',
    dates: (added: string, used: string) => `Added ${added}\nLast used ${used}`,
    remove: 'Remove',
    resetting: 'Your ways to verify are being reset',
    resetWhy: (at: string) =>
      `They no longer approve anything, and new ones can be set up from ${at}. If you did not ask for this, cancel it and tell the support of your app.`,
    cancelReset: 'Cancel the reset',
  },
  zh: {
    title: '验证方式',
    none: '尚未设置。大额付款和敏感数据授权需要验证身份。',
    add: '添加或更换',
    dates: (added, used) => `添加于 ${added}\n最近使用 ${used}`,
    remove: '移除',
    resetting: '您的验证方式正在重置',
    resetWhy: (at) => `原有方式已停用，${at} 起可重新设置。如非您本人申请，请取消重置并联系应用客服。`,
    cancelReset: '取消重置',
  },
});

export function ResetNotice(): ReactNode {
  const stepUp = useStepUp();
  const effectiveAt = useQuery({ queryKey: ['reset'], queryFn: () => api.getFactorReset() }).data?.effectiveAt;
  if (!effectiveAt) return null;
  const cancel = (): Promise<unknown> =>
    stepUp({
      subject: { action: 'cancel_reset' },
      summary: t.cancelReset,
      send: (factor) => api.cancelFactorReset({ body: { factor } }),
    });
  return (
    <Note tone="yellow" role="alert">
      <h2>{t.resetting}</h2>
      <p>{t.resetWhy(dateTime(effectiveAt))}</p>
      <Act label={t.cancelReset} act={cancel} />
    </Note>
  );
}

export function Factors(): ReactElement {
  const stepUp = useStepUp();
  const factors = useQuery({ queryKey: ['factors'], queryFn: () => api.listFactors() });
  const methods = useSignInMethods();
  const [isAdding, setAdding] = useState(false);
  const save = async (wanted: NewFactor): Promise<void> => {
    await stepUp({
      subject: { action: 'enrol_factor', type: wanted.type },
      summary: words.add[wanted.type],
      send: (factor) => api.enrolFactor({ body: { ...wanted, factor } }),
    });
    await queries.invalidateQueries();
    setAdding(false);
  };
  const remove = (id: string, name: string): Promise<unknown> =>
    stepUp({
      subject: { action: 'remove_factor', id },
      summary: `${t.remove} · ${name}`,
      send: (factor) => api.removeFactor({ path: { id }, body: { factor } }),
    });
  return (
    <Card title={t.title}>
      <Loaded query={factors}>
        {({ items }) => (
          <Rows items={items} empty={<p className="hint">{t.none}</p>}>
            {({ id, type, enrolledAt, usedAt }) => (
              <div className="row">
                <span>
                  <strong>{words.names[type]}</strong>
                  {enrolledAt && usedAt && <small className="lines">{t.dates(date(enrolledAt), date(usedAt))}</small>}
                </span>
                <Act label={t.remove} act={() => remove(id, words.names[type])} />
              </div>
            )}
          </Rows>
        )}
      </Loaded>
      <Button variant="light" onClick={() => setAdding(true)}>
        {t.add}
      </Button>
      {isAdding && (
        <Sheet title={words.first} onClose={() => setAdding(false)}>
          <Loaded query={methods}>{(ways) => <Enrol methods={ways} save={save} />}</Loaded>
        </Sheet>
      )}
    </Card>
  );
}
