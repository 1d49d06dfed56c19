import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { download } from '../../shared/download.js';
import { messages } from '../../shared/language.js';
import { useStepUp } from '../factors/step-up.js';
import { api } from '../kit/api.js';
import { Card, Note } from '../kit/parts.js';
import { farewell } from '../sign-in.js';
import { Act } from './controls.js';
import { Factors, ResetNotice } from './factors.js';

const t = messages({
  en: {
    title: 'Your data',
    exportWhy: 'Get a copy of everything that is held about you, as one file.',
    export: 'Download my data',
    erase: 'Erase my data',
    eraseWhy:
      'Your agents stop at once. Your words, orders and ways to verify are destroyed, and this cannot be undone. Amounts stay in the books, without your name.',
    deferred: 'Your data will be erased as soon as it can be',
    withdraw: 'Keep my data',
  },
  zh: {
    title: '您的数据',
    exportWhy: '将我们保存的有关您的全部数据下载为一个文件。',
    export: '下载我的数据',
    erase: '删除我的数据',
    eraseWhy:
      '所有智能体将立即停止。您的原话、订单和验证方式将被销毁，且无法恢复。金额仍会保留在账目中，但不再与您的身份关联。',
    deferred: '您的数据将在条件满足后删除',
    withdraw: '保留我的数据',
  },
});

function offerFile(content: unknown): void {
  download('my-data.json', JSON.stringify(content, null, 2), 'application/json');
}

export function Account(): ReactElement {
  const stepUp = useStepUp();
  const erasure = useQuery({ queryKey: ['erasure'], queryFn: () => api.getOwnErasure() }).data;
  const exportData = (): Promise<unknown> =>
    stepUp({
      subject: { action: 'export' },
      summary: t.export,
      send: (factor) => api.exportOwnData({ body: { factor } }).then(offerFile),
    });
  const erase = (): Promise<unknown> =>
    stepUp({
      subject: { action: 'erase' },
      summary: t.erase,
      async send(factor) {
        if ((await api.requestOwnErasure({ body: { factor } })).status !== 'deferred') farewell();
      },
    });
  const withdraw = (): Promise<unknown> =>
    stepUp({
      subject: { action: 'withdraw_erasure' },
      summary: t.withdraw,
      send: (factor) => api.withdrawOwnErasure({ body: { factor } }),
    });
  return (
    <>
      <ResetNotice />
      <Factors />
      <Card title={t.title}>
        <p className="hint">{t.exportWhy}</p>
        <Act label={t.export} act={exportData} />
        {erasure?.status === 'deferred' ? (
          <Note tone="yellow" role="alert">
            <h2>{t.deferred}</h2>
            {[...new Set(erasure.reasons.map(({ message }) => message))].map((message) => (
              <p key={message}>{message}</p>
            ))}
            <Act label={t.withdraw} act={withdraw} />
          </Note>
        ) : (
          <Act label={t.erase} warning={t.eraseWhy} act={erase} variant="subtle" color="red" />
        )}
      </Card>
    </>
  );
}
