import { useDocumentTitle } from '@mantine/hooks';
import { Eye, House, KeyRound, ReceiptText, Settings } from 'lucide-react';
import type { ReactElement } from 'react';
import { Link, Redirect, useLocation } from 'wouter';
import { messages } from '../../shared/language.js';
import { Accesses } from './accesses.js';
import { Account } from './account.js';
import { Overview } from './overview.js';
import { Payments } from './payments.js';
import { Permissions } from './permissions.js';

const t = messages({
  en: {
    title: 'My agents',
    overview: 'Overview',
    payments: 'Payments',
    permissions: 'Permissions',
    data: 'Data',
    account: 'Account',
  },
  zh: { title: '我的智能体', overview: '概览', payments: '付款', permissions: '授权', data: '数据', account: '账户' },
});

const TABS = [
  { path: '/me', label: t.overview, Icon: House, Page: Overview },
  { path: '/me/payments', label: t.payments, Icon: ReceiptText, Page: Payments },
  { path: '/me/permissions', label: t.permissions, Icon: KeyRound, Page: Permissions },
  { path: '/me/data', label: t.data, Icon: Eye, Page: Accesses },
  { path: '/me/account', label: t.account, Icon: Settings, Page: Account },
];

export function MyAgents(): ReactElement {
  const [here] = useLocation();
  const tab = TABS.find(({ path }) => path === here);
  useDocumentTitle(`${tab?.label ?? ''} · ${t.title}`);
  if (!tab) return <Redirect href="/me" replace />;
  return (
    <>
      <h1>{t.title}</h1>
      <nav className="tabs" aria-label={t.title}>
        {TABS.map(({ path, label, Icon }) => (
          <Link key={path} href={path} aria-current={path === here ? 'page' : undefined}>
            <Icon size={20} />
            {label}
          </Link>
        ))}
      </nav>
      <tab.Page />
    </>
  );
}
