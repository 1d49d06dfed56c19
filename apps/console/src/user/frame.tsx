import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'wouter';
import { messages } from '../shared/language.js';
import mark from '../shared/mark.svg';
import { LanguageSwitch } from '../shared/states.js';
import { Untrusted } from '../shared/untrusted.js';
import { api, forgetUser, PROFILE_KEY, useAction } from './kit/api.js';
import { Fault, Loaded } from './kit/faults.js';
import { SignIn, whoAmI } from './sign-in.js';

const t = messages({
  en: { signedInAs: 'Signed in as', signOut: 'Sign out' },
  zh: { signedInAs: '当前账号', signOut: '退出登录' },
});

/** Shows its children only to someone who is signed in. */
export function Frame({ children }: { children: ReactNode }): ReactElement {
  const profile = useQuery({ queryKey: PROFILE_KEY, queryFn: whoAmI });
  const signOut = useAction(() => api.signOut().then(forgetUser));
  return (
    <div className="frame">
      <header className="spread">
        <Link href="/me" className="brand-name">
          <img src={mark} alt="" width={22} height={22} />
          Countersign
        </Link>
        <LanguageSwitch />
      </header>
      <main className="stack" key={profile.data?.id}>
        <Loaded query={profile}>{(user) => (user ? children : <SignIn />)}</Loaded>
      </main>
      {profile.data && (
        <footer>
          <span>
            {t.signedInAs} <Untrusted>{profile.data.id}</Untrusted>
          </span>
          <Button variant="subtle" size="compact-sm" fw={400} onClick={() => signOut.mutate()}>
            {t.signOut}
          </Button>
          <Fault error={signOut.error} />
        </footer>
      )}
    </div>
  );
}
