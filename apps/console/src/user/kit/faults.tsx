import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { ApiError, ConnectionError } from '#client';
import { dateTime, duration } from '../../shared/format.js';
import { messages } from '../../shared/language.js';
import { Failed, Loading } from '../../shared/states.js';
import { Note } from './parts.js';

/** The user closed a prompt, which is no fault. */
export class Dismissed extends Error {}

/** Its message is written for the user. */
export class Objection extends Error {}

const t = messages({
  en: {
    offline: 'The service cannot be reached. Check your connection.',
    busy: 'The service is busy. Try again in a moment.',
    other: (code: string) => `That did not work. Try again, or quote this code to support: ${code}`,
    wrong: (left: number) => `That is not right. You can try ${left === 1 ? 'once more' : `${left} more times`}.`,
    lastWrong: 'That is not right. Your PIN and codes are now locked for a while.',
    locked: (wait: string) => `Too many wrong attempts. Try again in ${wait}.`,
    resetting: (at: string) => `Your ways to verify are being reset. You can set up a new one from ${at}.`,
    passkeyFailed: 'Your passkey was not used. Please try again.',
    codes: {
      factor_invalid: 'That could not be verified. Try again.',
      factor_code_used: 'That code has been used. Wait for the next one.',
      fresh_session_required: 'For your safety, sign in again before you set this up.',
      totp_setup_invalid: 'This took too long. Close it and start again.',
      passkey_challenge_expired: 'This took too long. Try again.',
      passkey_unknown: 'That passkey is not set up here, or has been removed.',
      passkey_exists: 'This device already has a passkey for you.',
      passkey_void: 'This time, please sign in through your app.',
      too_many_passkeys: 'You have ten passkeys. Remove one first.',
      link_invalid: 'That sign-in link has been used, or has expired.',
      payment_not_pending: 'This is no longer waiting for an answer.',
      mandate_not_pending: 'This is no longer waiting for an answer.',
      request_not_pending: 'This is no longer waiting for an answer.',
      too_many_grants: 'You have too many live permissions. Revoke one first.',
      too_many_mandates: 'You have too many standing permissions. Revoke one first.',
    },
  },
  zh: {
    offline: '无法连接服务，请检查网络。',
    busy: '服务繁忙，请稍后重试。',
    other: (code) => `操作未成功。请重试，或向客服提供此代码：${code}`,
    wrong: (left) => `输入有误，还可尝试 ${left} 次。`,
    lastWrong: '输入有误，支付密码和验证码已暂时锁定。',
    locked: (wait) => `错误次数过多，请 ${wait}后再试。`,
    resetting: (at) => `您的验证方式正在重置，${at} 起可重新设置。`,
    passkeyFailed: '未能使用通行密钥，请重试。',
    codes: {
      factor_invalid: '验证未通过，请重试。',
      factor_code_used: '该验证码已使用，请等待下一个。',
      fresh_session_required: '为了您的安全，请重新登录后再设置。',
      totp_setup_invalid: '操作已超时，请关闭后重新开始。',
      passkey_challenge_expired: '操作已超时，请重试。',
      passkey_unknown: '该通行密钥未在此设置，或已被移除。',
      passkey_exists: '此设备上已有您的通行密钥。',
      passkey_void: '本次请通过您的应用登录。',
      too_many_passkeys: '通行密钥已达十个，请先移除一个。',
      link_invalid: '该登录链接已使用或已过期。',
      payment_not_pending: '此事项已无需您处理。',
      mandate_not_pending: '此事项已无需您处理。',
      request_not_pending: '此事项已无需您处理。',
      too_many_grants: '生效中的授权过多，请先撤销一项。',
      too_many_mandates: '代扣授权过多，请先撤销一项。',
    },
  },
});

function explainRefusal({ code, status, problem }: ApiError): string {
  const { attemptsLeft, retryAfterSeconds, effectiveAt } = problem;
  if (typeof attemptsLeft === 'number') return attemptsLeft > 0 ? t.wrong(attemptsLeft) : t.lastWrong;
  if (code === 'factor_locked') return t.locked(duration(Number(retryAfterSeconds) * 1_000));
  if (code === 'factor_reset_pending') return t.resetting(dateTime(String(effectiveAt)));
  if (code in t.codes) return t.codes[code as keyof typeof t.codes];
  return status === 429 || status === 503 ? t.busy : t.other(code);
}

/** The API's own details are in English, and for programmers. */
function explain(error: Error): string {
  if (error instanceof Objection) return error.message;
  if (error instanceof ApiError) return explainRefusal(error);
  if (error instanceof ConnectionError) return t.offline;
  if (error.name === 'InvalidStateError') return t.codes.passkey_exists;
  return error.name === 'NotAllowedError' || error.name === 'AbortError' ? t.passkeyFailed : t.other(error.name);
}

export function Fault({ error }: { error: Error | null | undefined }): ReactNode {
  if (!error || error instanceof Dismissed) return null;
  return (
    <Note tone="red" role="alert">
      {explain(error)}
    </Note>
  );
}

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'> & { refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** What has been loaded stays on screen when a later refresh fails. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactElement {
  if (data !== undefined) return <>{children(data)}</>;
  return error ? <Failed error={explain(error)} retry={refetch} /> : <Loading />;
}
