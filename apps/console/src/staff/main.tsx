import '@mantine/core/styles.css';
import './staff.css';
import { QueryClientProvider, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { Router } from 'wouter';
import { mount } from '../shared/mount.js';
import { Failed, Loading } from '../shared/states.js';
import { Frame } from './frame.js';
import { PROFILE_KEY, queries } from './kit/api.js';
import { Toasts } from './kit/toast.js';
import { SignIn, whoAmI } from './sign-in.js';

function Console(): ReactElement {
  const { data: profile, error, refetch } = useQuery({ queryKey: PROFILE_KEY, queryFn: whoAmI });
  if (profile === undefined) return error ? <Failed error={error} retry={refetch} /> : <Loading />;
  // Another tab may have signed in as someone else.
  return profile ? <Frame key={profile.id} profile={profile} /> : <SignIn />;
}

// A sign-in link that differs from the address only in its fragment loads no page by itself.
addEventListener('hashchange', () => location.reload());

mount(
  <QueryClientProvider client={queries}>
    <Router base="/console">
      <Console />
    </Router>
    <Toasts />
  </QueryClientProvider>,
);
