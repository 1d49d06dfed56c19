import { Button } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Check, Fingerprint, LockKeyhole } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { AuthenticationError, type Schemas } from '#client';
import { messages } from '../shared/language.js';
import { canUsePasskeys, signInWithPasskey, useSignInMethods } from './factors/passkeys.js';
import { api, forgetUser, useAction } from './kit/api.js';
import { Fault, Loaded } from './kit/faults.js';
import { Verdict } from './kit/verdict.js';

const t = messages({
  en: {
    title: 'Sign in to continue',
    why: 'Only you can see or answer what your agents ask. Opening a link approves nothing.',
    signIn: 'Sign in',
    passkey: 'Sign in with a passkey',
    viaApp: 'Open this page from the app in which you use your assistant.',
    orViaApp: 'No passkey yet? Open this page from the app in which you use your assistant.',
    erased: 'Your data is being erased',
    erasedWhy: 'Your agents have been stopped, and you are signed out.',
  },
  zh: {
    title: '请先登录',
    why: '只有您本人才能查看和处理智能体的请求。打开链接不代表同意任何操作。',
    signIn: '登录',
    passkey: '使用通行密钥登录',
    viaApp: '请从您使用智能助手的应用中打开此页面。',
    orViaApp: '还没有通行密钥？请从您使用智能助手的应用中打开此页面。',
    erased: '正在删除您的数据',
    erasedWhy: '所有智能体已停止，您已退出登录。',
  },
});

const codeInAddress = (): string | null => new URLSearchParams(location.hash.slice(1)).get('session');

let code = codeInAddress();
let linkError: Error | undefined;
let isErased = false;
if (code !== null) history.replaceState(null, '', location.pathname + location.search);
// A link to the page that is already open changes only the fragment.
addEventListener('hashchange', () => codeInAddress() !== null && location.reload());

function unlessSignedOut(error: unknown): AuthenticationError {
  if (error instanceof AuthenticationError) return error;
  throw error;
}

/** Null when signed out. A link that has been used is no fault in the browser that used it. */
export async function whoAmI(): Promise<Schemas['User'] | null> {
  if (code !== null) linkError = await api.signIn({ body: { code } }).then(() => undefined, unlessSignedOut);
  code = null;
  const user = await api.getOwnProfile().catch(unlessSignedOut);
  if (user instanceof Error) return null;
  linkError = undefined;
  return user;
}

/** The user has had themselves erased, and should not be asked to sign in. */
export function farewell(): void {
  isErased = true;
  forgetUser();
}

/** Goes to the host's login, which sends the user back to this page. */
export function HostLogin({ methods }: { methods: Schemas['SignInMethods'] }): ReactNode {
  if (methods.loginUrl === undefined) return null;
  const url = new URL(methods.loginUrl);
  url.searchParams.set('returnTo', location.pathname.replace(/\/$/, ''));
  return (
    <Button component="a" href={url.href} size="md">
      {t.signIn}
    </Button>
  );
}

export function SignIn(): ReactElement {
  useDocumentTitle(`${t.signIn} · Countersign`);
  const passkey = useAction(signInWithPasskey);
  const ways = useSignInMethods();
  if (isErased) return <Verdict tone="green" icon={Check} title={t.erased} hint={t.erasedWhy} />;
  return (
    <Loaded query={ways}>
      {(methods) => (
        <Verdict tone="brand" icon={LockKeyhole} title={t.title} hint={t.why}>
          <Fault error={passkey.isIdle ? linkError : passkey.error} />
          <HostLogin methods={methods} />
          {canUsePasskeys(methods) && (
            <Button
              size="md"
              variant={methods.loginUrl === undefined ? 'filled' : 'default'}
              leftSection={<Fingerprint size={20} />}
              loading={passkey.isPending}
              onClick={() => passkey.mutate()}
            >
              {t.passkey}
            </Button>
          )}
          {methods.loginUrl === undefined && <p className="hint">{canUsePasskeys(methods) ? t.orViaApp : t.viaApp}</p>}
        </Verdict>
      )}
    </Loaded>
  );
}
