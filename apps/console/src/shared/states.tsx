import { Button, Loader } from '@mantine/core';
import { Component, type ReactElement, type ReactNode } from 'react';
import { ConnectionError } from '#client';
import { language, messages, switchLanguage } from './language.js';

const t = messages({
  en: {
    loading: 'Loading',
    failed: 'This could not be loaded',
    offline: 'The service cannot be reached. Check your connection.',
    retry: 'Try again',
  },
  zh: { loading: '加载中', failed: '加载失败', offline: '无法连接服务，请检查网络。', retry: '重试' },
});

export function Loading(): ReactElement {
  return (
    <div className="state state-loading" role="status" aria-label={t.loading}>
      <Loader size="sm" />
    </div>
  );
}

interface EmptyProps {
  title: string;
  hint?: ReactNode;
  icon?: ReactNode;
  action?: ReactNode;
}

export function Empty({ title, hint, icon, action }: EmptyProps): ReactElement {
  return (
    <div className="state">
      {icon}
      <strong>{title}</strong>
      {hint && <p>{hint}</p>}
      {action}
    </div>
  );
}

export function describeError(error: unknown): string {
  if (error instanceof ConnectionError) return t.offline;
  return error instanceof Error ? error.message : String(error);
}

export function Failed({ error, retry }: { error: unknown; retry?: () => unknown }): ReactElement {
  const action = retry && (
    <Button variant="default" onClick={() => retry()}>
      {t.retry}
    </Button>
  );
  return (
    <div role="alert" className="state-failed">
      <Empty title={t.failed} hint={describeError(error)} action={action} />
    </div>
  );
}

/** Reloading also mends the usual cause: a script that a newer deployment no longer serves. */
export class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    if (!('error' in this.state)) return this.props.children;
    return <Failed error={this.state.error} retry={() => location.reload()} />;
  }
}

export function LanguageSwitch(): ReactElement {
  const other = language === 'en' ? 'zh' : 'en';
  return (
    <Button variant="subtle" color="gray" size="compact-sm" fw={400} lang={other} onClick={() => switchLanguage(other)}>
      {other === 'zh' ? '中文' : 'English'}
    </Button>
  );
}
