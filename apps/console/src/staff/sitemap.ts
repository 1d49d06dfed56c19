import {
  Activity,
  BadgeCheck,
  BookOpen,
  Bot,
  CalendarCheck,
  ChartColumn,
  CreditCard,
  Eye,
  FileSpreadsheet,
  GitCommitVertical,
  GitCompareArrows,
  Inbox,
  KeyRound,
  ListChecks,
  ListTree,
  LockKeyhole,
  Scale,
  ScanText,
  ScrollText,
  ShieldCheck,
  SlidersHorizontal,
  Store,
  Tags,
  Undo2,
  Webhook,
  type LucideIcon,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import { messages } from '../shared/language.js';
import type { Role } from './kit/session.js';

const t = messages({
  en: {
    areas: {
      finance: 'Finance',
      audit: 'Audit',
      books: 'Accounting',
      review: 'Review',
      admin: 'Administration',
      policy: 'Policy',
      oversight: 'Oversight',
    },
    overview: 'Overview',
    payments: 'Payments',
    refunds: 'Refunds',
    breaks: 'Breaks',
    trail: 'Audit trail',
    streams: 'Streams',
    accesses: 'Data access',
    statements: 'Statements',
    reconciliations: 'Reconciliation',
    books: 'Books',
    periods: 'Day close',
    requests: 'Access requests',
    grants: 'Grants',
    labels: 'Labels',
    health: 'System health',
    merchants: 'Merchants',
    agents: 'Agents',
    webhooks: 'Webhooks',
    policy: 'Payment policy',
    permissions: 'Permissions',
    screening: 'Screening',
    unsealings: 'Sealed content',
    verification: 'Verification',
    holds: 'Legal holds',
    keys: 'API keys',
  },
  zh: {
    areas: {
      finance: '财务',
      audit: '审计',
      books: '账务',
      review: '审核',
      admin: '管理',
      policy: '策略',
      oversight: '监督',
    },
    overview: '概览',
    payments: '付款',
    refunds: '退款',
    breaks: '差异',
    trail: '审计记录',
    streams: '事件流',
    accesses: '数据访问',
    statements: '对账单',
    reconciliations: '对账',
    books: '账簿',
    periods: '日结',
    requests: '访问申请',
    grants: '已授权',
    labels: '标签',
    health: '系统状态',
    merchants: '商户',
    agents: '智能体',
    webhooks: 'Webhook',
    policy: '支付策略',
    permissions: '数据权限',
    screening: '输出筛查',
    unsealings: '加密内容',
    verification: '完整性校验',
    holds: '法律保全',
    keys: 'API 密钥',
  },
});

type View = ComponentType<{ id: string }>;

interface Screen {
  path: string;
  /** Any one of them may open it. */
  roles: readonly Role[];
  page: View;
}

export interface Area {
  title: string;
  screens: (Screen & { title: string; icon: LucideIcon })[];
}

/** Each page's code is fetched when it is first opened. */
function screen(path: string, roles: Role[], load: () => Promise<View>): Screen {
  return { path, roles, page: lazy(async () => ({ default: await load() })) };
}

const AREAS: Area[] = [
  {
    title: t.areas.finance,
    screens: [
      {
        title: t.overview,
        icon: ChartColumn,
        ...screen('/overview', ['finance'], async () => (await import('./finance/overview.js')).Overview),
      },
      {
        title: t.payments,
        icon: CreditCard,
        ...screen('/payments', ['finance'], async () => (await import('./finance/payments.js')).Payments),
      },
      {
        title: t.refunds,
        icon: Undo2,
        ...screen('/refunds', ['finance'], async () => (await import('./finance/refunds.js')).Refunds),
      },
      {
        title: t.breaks,
        icon: GitCompareArrows,
        ...screen('/breaks', ['finance'], async () => (await import('./finance/breaks.js')).Breaks),
      },
    ],
  },
  {
    title: t.areas.audit,
    screens: [
      {
        title: t.trail,
        icon: ScrollText,
        ...screen('/trail', ['auditor'], async () => (await import('./audit/trail.js')).Trail),
      },
      {
        title: t.streams,
        icon: GitCommitVertical,
        ...screen('/streams', ['auditor'], async () => (await import('./audit/streams.js')).Streams),
      },
      {
        title: t.accesses,
        icon: Eye,
        ...screen('/accesses', ['auditor'], async () => (await import('./audit/accesses.js')).Accesses),
      },
    ],
  },
  {
    title: t.areas.books,
    screens: [
      {
        title: t.statements,
        icon: FileSpreadsheet,
        ...screen(
          '/statements',
          ['finance', 'auditor'],
          async () => (await import('./finance/statements.js')).Statements,
        ),
      },
      {
        title: t.reconciliations,
        icon: ListChecks,
        ...screen('/reconciliations', ['finance', 'auditor'], async () => (await import('./finance/runs.js')).Runs),
      },
      {
        title: t.books,
        icon: BookOpen,
        ...screen('/books', ['finance', 'auditor'], async () => (await import('./finance/books.js')).Books),
      },
      {
        title: t.periods,
        icon: CalendarCheck,
        ...screen('/periods', ['finance', 'auditor'], async () => (await import('./finance/periods.js')).Periods),
      },
    ],
  },
  {
    title: t.areas.review,
    screens: [
      {
        title: t.requests,
        icon: Inbox,
        ...screen('/requests', ['reviewer'], async () => (await import('./review/requests.js')).Requests),
      },
      {
        title: t.grants,
        icon: BadgeCheck,
        ...screen('/grants', ['reviewer'], async () => (await import('./review/grants.js')).Grants),
      },
      {
        title: t.labels,
        icon: Tags,
        ...screen('/labels', ['reviewer'], async () => (await import('./review/labels.js')).Labels),
      },
    ],
  },
  {
    title: t.areas.admin,
    screens: [
      {
        title: t.health,
        icon: Activity,
        ...screen('/health', ['admin'], async () => (await import('./admin/health.js')).Health),
      },
      {
        title: t.merchants,
        icon: Store,
        ...screen('/merchants', ['admin'], async () => (await import('./admin/merchants.js')).Merchants),
      },
      {
        title: t.agents,
        icon: Bot,
        ...screen('/agents', ['admin'], async () => (await import('./admin/agents.js')).Agents),
      },
      {
        title: t.webhooks,
        icon: Webhook,
        ...screen('/webhooks', ['admin'], async () => (await import('./admin/webhooks.js')).Webhooks),
      },
    ],
  },
  {
    title: t.areas.policy,
    screens: [
      {
        title: t.policy,
        icon: SlidersHorizontal,
        ...screen('/policy', ['admin'], async () => (await import('./policy/payment-rules.js')).PaymentRules),
      },
      {
        title: t.permissions,
        icon: ListTree,
        ...screen(
          '/permissions',
          ['admin', 'auditor'],
          async () => (await import('./policy/permissions.js')).Permissions,
        ),
      },
      {
        title: t.screening,
        icon: ScanText,
        ...screen('/screening', ['admin'], async () => (await import('./policy/screening.js')).Screening),
      },
    ],
  },
  {
    title: t.areas.oversight,
    screens: [
      {
        title: t.unsealings,
        icon: LockKeyhole,
        ...screen(
          '/unsealings',
          ['auditor', 'reviewer', 'admin'],
          async () => (await import('./audit/unsealings.js')).Unsealings,
        ),
      },
      {
        title: t.verification,
        icon: ShieldCheck,
        ...screen(
          '/verification',
          ['auditor', 'admin'],
          async () => (await import('./audit/verification.js')).Verification,
        ),
      },
      {
        title: t.holds,
        icon: Scale,
        ...screen('/holds', ['auditor', 'admin'], async () => (await import('./audit/holds.js')).Holds),
      },
      {
        title: t.keys,
        icon: KeyRound,
        ...screen('/keys', ['auditor', 'admin'], async () => (await import('./admin/keys.js')).Keys),
      },
    ],
  },
];

export const SCREENS: Screen[] = [
  ...AREAS.flatMap(({ screens }) => screens),
  screen('/payments/:id', ['finance'], async () => (await import('./finance/payment.js')).PaymentPage),
  screen('/refunds/:id', ['finance'], async () => (await import('./finance/refunds.js')).RefundPage),
  screen('/breaks/:id', ['finance'], async () => (await import('./finance/breaks.js')).BreakPage),
  screen(
    '/statements/:id',
    ['finance', 'auditor'],
    async () => (await import('./finance/statements.js')).StatementPage,
  ),
  screen('/reconciliations/:id', ['finance', 'auditor'], async () => (await import('./finance/runs.js')).RunPage),
  screen('/periods/:id', ['finance', 'auditor'], async () => (await import('./finance/periods.js')).PeriodPage),
  screen('/traces/:id', ['auditor'], async () => (await import('./audit/trace.js')).TracePage),
  screen('/explain/:id', ['auditor'], async () => (await import('./audit/explain.js')).ExplainPage),
  screen('/webhooks/:id', ['admin'], async () => (await import('./admin/webhooks.js')).WebhookPage),
];

/** The menu. Its first page is where its roles start. */
export function areasFor(roles: readonly Role[]): Area[] {
  const isOpen = (screen: Screen): boolean => screen.roles.some((role) => roles.includes(role));
  return AREAS.map(({ title, screens }) => ({ title, screens: screens.filter(isOpen) })).filter(
    ({ screens }) => screens.length > 0,
  );
}
