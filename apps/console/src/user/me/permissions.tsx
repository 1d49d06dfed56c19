import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { Schemas } from '#client';
import { dateTime } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Untrusted } from '../../shared/untrusted.js';
import { consentFacts, extentOf, titlesOf } from '../approval/consent.js';
import { MandateTerms } from '../approval/mandate.js';
import { useStepUp } from '../factors/step-up.js';
import { api } from '../kit/api.js';
import { Loaded } from '../kit/faults.js';
import { Card, Facts, Tag } from '../kit/parts.js';
import { Act, Paged, Rows } from './controls.js';

const t = messages({
  en: {
    mandates: 'Standing permissions to pay',
    noMandates: 'No agent has a standing permission.',
    grants: 'Access to your data',
    noGrants: 'You have given no agent access that is still live.',
    until: 'Until',
    revoke: 'Revoke',
    revokeMandate: 'From now on the agent cannot pay under this permission.',
    revokeGrant: 'The agent cannot read this again. What it has already read cannot be taken back.',
    merchants: 'Merchants',
    noMerchants: 'Merchants appear here once an agent has tried to pay them.',
    allowed: 'Added by you',
    blocked: 'Blocked',
    block: 'Block',
    blockWhy: 'No agent will be able to pay this merchant for you. To lift the block, you confirm that it is you.',
    unblock: 'Unblock',
    remove: 'Remove',
  },
  zh: {
    mandates: '代扣授权',
    noMandates: '暂无生效中的代扣授权。',
    grants: '数据授权',
    noGrants: '暂无生效中的数据授权。',
    until: '有效期至',
    revoke: '撤销',
    revokeMandate: '撤销后，智能体将无法再依据此授权付款。',
    revokeGrant: '撤销后，智能体将无法再读取这些数据。已读取的数据无法收回。',
    merchants: '商户',
    noMerchants: '智能体发起付款后，相关商户会显示在这里。',
    allowed: '您已添加',
    blocked: '已屏蔽',
    block: '屏蔽',
    blockWhy: '屏蔽后，任何智能体都无法替您向该商户付款。解除屏蔽时需要验证身份。',
    unblock: '解除屏蔽',
    remove: '移除',
  },
});

export function Permissions(): ReactElement {
  const mandates = useQuery({ queryKey: ['mandates'], queryFn: () => api.listOwnMandates() });
  return (
    <>
      <Card title={t.mandates}>
        <Loaded query={mandates}>
          {({ items }) => (
            <Rows
              items={items.filter(({ status }) => status === 'active')}
              empty={<p className="hint">{t.noMandates}</p>}
            >
              {(mandate) => (
                <div className="stack">
                  <MandateTerms mandate={mandate} />
                  <Act
                    label={t.revoke}
                    warning={t.revokeMandate}
                    act={() => api.revokeMandate({ path: { id: mandate.id } })}
                  />
                </div>
              )}
            </Rows>
          )}
        </Loaded>
      </Card>
      <Card title={t.grants}>
        <Paged
          name={['grants']}
          load={(page) => api.listGrants({ query: { ...page, status: 'active' } })}
          empty={<p className="hint">{t.noGrants}</p>}
        >
          {(grant) => (
            <div className="stack">
              <strong className="sentence">{titlesOf(grant.items)}</strong>
              <small className="sentence">{extentOf(grant.items)}</small>
              <Facts of={[...consentFacts(grant), [t.until, dateTime(grant.expiresAt)]]} />
              <Act label={t.revoke} warning={t.revokeGrant} act={() => api.revokeGrant({ path: { id: grant.id } })} />
            </div>
          )}
        </Paged>
      </Card>
      <Merchants />
    </>
  );
}

type Merchant = Schemas['ListedMerchant'];

/** Those of the latest payments, so that any of them can be blocked, and those that the user has chosen. */
async function knownMerchants(): Promise<Merchant[]> {
  const [chosen, recent] = await Promise.all([api.listOwnMerchants(), api.listOwnPayments({ query: { limit: 100 } })]);
  const paid = recent.items.flatMap(({ merchantId: id, merchantName: name }): Merchant[] =>
    name === undefined ? [] : [{ id, name, choice: 'default' }],
  );
  return [...new Map([...paid, ...chosen.items].map((merchant) => [merchant.id, merchant])).values()];
}

function Merchants(): ReactElement {
  const stepUp = useStepUp();
  const merchants = useQuery({ queryKey: ['merchants'], queryFn: knownMerchants });
  const choose = ({ id, name }: Merchant, choice: Merchant['choice']): Promise<unknown> =>
    stepUp({
      subject: { action: 'choose_merchant', id, choice },
      summary: (
        <>
          {t.unblock} · <Untrusted>{name}</Untrusted>
        </>
      ),
      send: (factor) => api.chooseMerchant({ path: { id }, body: { choice, factor } }),
    });
  return (
    <Card title={t.merchants}>
      <Loaded query={merchants}>
        {(items) => (
          <Rows items={items} empty={<p className="hint">{t.noMerchants}</p>}>
            {(merchant) => (
              <div className="row">
                <span>
                  <Untrusted>{merchant.name}</Untrusted>
                  {merchant.choice === 'allowed' && <Tag tone="green">{t.allowed}</Tag>}
                  {merchant.choice === 'blocked' && <Tag tone="red">{t.blocked}</Tag>}
                </span>
                {merchant.choice !== 'default' && (
                  <Act
                    label={merchant.choice === 'blocked' ? t.unblock : t.remove}
                    act={() => choose(merchant, 'default')}
                  />
                )}
                {merchant.choice !== 'blocked' && (
                  <Act label={t.block} warning={t.blockWhy} act={() => choose(merchant, 'blocked')} />
                )}
              </div>
            )}
          </Rows>
        )}
      </Loaded>
    </Card>
  );
}
