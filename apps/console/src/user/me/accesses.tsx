import { Eye } from 'lucide-react';
import type { ReactElement } from 'react';
import { dateTime } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Empty } from '../../shared/states.js';
import { Quoted, Untrusted } from '../../shared/untrusted.js';
import { destinationOf } from '../approval/consent.js';
import { api } from '../kit/api.js';
import { Card, Tag } from '../kit/parts.js';
import { Paged } from './controls.js';

const t = messages({
  en: {
    title: 'Who read what, and why',
    released: { read: 'Read', write: 'Changed', execute: 'Carried out' },
    denied: 'Refused',
    empty: 'Nothing has been read',
    emptyHint: 'Each time an agent reads your data, or is refused, it appears here.',
  },
  zh: {
    title: '谁读取了什么，为什么',
    released: { read: '已读取', write: '已修改', execute: '已执行' },
    denied: '已拒绝',
    empty: '暂无读取记录',
    emptyHint: '智能体每次读取您的数据或被拒绝，都会显示在这里。',
  },
});

export function Accesses(): ReactElement {
  return (
    <Card title={t.title}>
      <Paged
        name={['accesses']}
        load={(query) => api.listOwnAccesses({ query })}
        empty={<Empty icon={<Eye />} title={t.empty} hint={t.emptyHint} />}
      >
        {(access) => (
          <div className="stack tight">
            <div className="row">
              <span>
                <strong className="sentence">
                  <Untrusted>{access.fieldTitle}</Untrusted>
                </strong>
                <small>
                  <Untrusted>{access.agentName}</Untrusted> · {access.purposeTitle}
                </small>
                {access.outcome === 'released' && <small>{destinationOf(access)}</small>}
                <small>{dateTime(access.at)}</small>
              </span>
              {access.outcome === 'released' ? (
                <Tag tone="brand">{t.released[access.operation]}</Tag>
              ) : (
                <Tag tone="red">{t.denied}</Tag>
              )}
            </div>
            {access.reason !== undefined && <Quoted by="agent">{access.reason}</Quoted>}
          </div>
        )}
      </Paged>
    </Card>
  );
}
