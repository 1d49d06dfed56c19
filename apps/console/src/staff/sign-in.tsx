import { Button, Divider, Group, Paper, PasswordInput, Stack, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactElement } from 'react';
import { AuthenticationError, type Schemas } from '#client';
import { messages } from '../shared/language.js';
import mark from '../shared/mark.svg';
import { describeError, LanguageSwitch } from '../shared/states.js';
import { api, PROFILE_KEY, queries, useApi } from './kit/api.js';
import { Form } from './kit/form.js';
import { Note } from './kit/page.js';

const t = messages({
  en: {
    title: 'Sign in to the console',
    key: 'API key',
    keyHint: 'Your own admin, finance, auditor or reviewer key.',
    signIn: 'Sign in',
    sso: 'Sign in with your organisation',
    or: 'or',
    badKey: 'This key is unknown or has been revoked.',
    expired: 'The sign-in took too long, or began in another browser. Try again.',
    unavailable: 'The identity provider cannot be reached.',
    refused: 'The identity provider did not sign you in, or gave you no role here. Ask an admin.',
  },
  zh: {
    title: '登录控制台',
    key: 'API 密钥',
    keyHint: '您本人的管理员、财务、审计员或审核员密钥。',
    signIn: '登录',
    sso: '使用企业账号登录',
    or: '或',
    badKey: '密钥不存在或已被撤销。',
    expired: '登录已超时，或是在其他浏览器中发起的。请重试。',
    unavailable: '无法连接身份提供方。',
    refused: '身份提供方未能让您登录，或未给您分配角色。请联系管理员。',
  },
});

type Profile = Schemas['StaffProfile'];

/** The paths that the service takes as a place to come back to. */
const RETURNABLE = /^\/console(\/[\w-]+){0,8}(\?[\w%&=+:.,-]{0,500})?$/;

let linkError: unknown;

function signInWith(key: string): Promise<Profile> {
  return api.signInStaff({ body: { key } }).catch((error: unknown) => {
    throw error instanceof AuthenticationError ? new Error(t.badKey) : error;
  });
}

/** Null when signed out. A link may bring a key in its fragment, which is taken out of the address at once. */
export async function whoAmI(): Promise<Profile | null> {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key !== null) history.replaceState(null, '', location.pathname + location.search);
  try {
    return await (key === null ? api.getStaffProfile() : signInWith(key));
  } catch (error) {
    if (key !== null) linkError = error;
    else if (!(error instanceof AuthenticationError)) throw error;
    return null;
  }
}

function problemOnArrival(): string | undefined {
  const code = new URLSearchParams(location.search).get('signInError');
  if (code === null) return linkError === undefined ? undefined : describeError(linkError);
  return code === 'oidc_expired' ? t.expired : code === 'oidc_unavailable' ? t.unavailable : t.refused;
}

/** Nothing that the last person loaded is shown to the next. */
function enter(profile: Profile): void {
  linkError = undefined;
  queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== PROFILE_KEY[0] });
  queries.setQueryData(PROFILE_KEY, profile);
}

export function Brand(): ReactElement {
  return (
    <div className="brand">
      <img src={mark} alt="" width={24} height={24} />
      Countersign
    </div>
  );
}

export function SignIn(): ReactElement {
  useDocumentTitle(`${t.signIn} · Countersign`);
  const oidcUrl = useApi('getSignInMethods', {}).data?.oidcUrl;
  const here = location.pathname + location.search;
  const returnTo = RETURNABLE.test(here) && !here.includes('signInError') ? here : '/console';
  const problem = problemOnArrival();
  return (
    <main className="sign-in">
      <Paper withBorder shadow="sm" p="xl" w="100%" maw={400}>
        <Stack>
          <Group justify="space-between" mx={-8}>
            <Brand />
            <LanguageSwitch />
          </Group>
          <Title order={1} fz="xl">
            {t.title}
          </Title>
          {problem !== undefined && <Note tone="red">{problem}</Note>}
          {oidcUrl !== undefined && (
            <>
              <Button component="a" href={`${oidcUrl}?returnTo=${encodeURIComponent(returnTo)}`}>
                {t.sso}
              </Button>
              <Divider label={t.or} />
            </>
          )}
          <Form verb={t.signIn} submit={(answers) => signInWith(answers.text('key'))} onDone={enter}>
            <PasswordInput name="key" label={t.key} description={t.keyHint} required autoComplete="current-password" />
          </Form>
        </Stack>
      </Paper>
    </main>
  );
}
