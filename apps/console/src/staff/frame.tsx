import { Burger, Button, Drawer, Group, Text, TextInput } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { type ReactElement, Suspense, useEffect, useRef } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import type { Schemas } from '#client';
import { messages } from '../shared/language.js';
import { Boundary, Empty, LanguageSwitch, Loading } from '../shared/states.js';
import { Untrusted } from '../shared/untrusted.js';
import { api } from './kit/api.js';
import { Action } from './kit/form.js';
import { Page } from './kit/page.js';
import { type Role, StaffContext } from './kit/session.js';
import { term } from './kit/terms.js';
import { To } from './kit/values.js';
import { placeOf } from './search.js';
import { Brand } from './sign-in.js';
import { type Area, areasFor, SCREENS } from './sitemap.js';

const t = messages({
  en: {
    menu: 'Menu',
    close: 'Close',
    signOut: 'Sign out',
    find: 'Go to an ID or a user',
    missing: 'No such page',
    forbidden: 'Not for your role',
    needs: (roles: string) => `This page is for: ${roles}.`,
    check: 'Check the address.',
    home: 'Go to the start page',
  },
  zh: {
    menu: '菜单',
    close: '关闭',
    signOut: '退出登录',
    find: '按编号或用户查找',
    missing: '页面不存在',
    forbidden: '您的角色无权访问',
    needs: (roles) => `此页面仅供以下角色使用：${roles}。`,
    check: '请检查地址。',
    home: '返回首页',
  },
});

type Profile = Schemas['StaffProfile'];

function Navigation({
  profile,
  areas,
  onLeave,
}: {
  profile: Profile;
  areas: Area[];
  onLeave?: () => void;
}): ReactElement {
  const [path] = useLocation();
  return (
    <>
      <nav className="nav" aria-label={t.menu}>
        {areas.map(({ title, screens }) => (
          <div key={title}>
            <p>{title}</p>
            {screens.map(({ path: href, title, icon: Icon }) => (
              <Link
                key={href}
                href={href}
                onClick={onLeave}
                aria-current={`${path}/`.startsWith(`${href}/`) ? 'page' : undefined}
              >
                <Icon size={16} strokeWidth={1.8} />
                {title}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <div className="account">
        <Text size="sm" fw={550} truncate>
          <Untrusted>{profile.name}</Untrusted>
        </Text>
        <Text size="xs" c="dimmed">
          {profile.roles.map((role) => term(role)).join(' · ')}
        </Text>
        <Group justify="space-between" mt={6} mx={-7}>
          <Action
            look="row"
            label={t.signOut}
            submit={() => api.signOutStaff()}
            onDone={() => location.assign('/console')}
          />
          <LanguageSwitch />
        </Group>
      </div>
    </>
  );
}

function Finder({ roles }: { roles: readonly Role[] }): ReactElement | null {
  const [, navigate] = useLocation();
  const input = useRef<HTMLInputElement>(null);
  useHotkeys([['/', () => input.current?.focus()]]);
  if (!roles.includes('finance') && !roles.includes('auditor')) return null;
  return (
    <TextInput
      ref={input}
      type="search"
      variant="filled"
      flex={1}
      maw={380}
      aria-label={t.find}
      placeholder={t.find}
      styles={{ input: { background: 'var(--mantine-color-gray-0)' } }}
      leftSection={<Search size={15} />}
      onKeyDown={({ key, nativeEvent, currentTarget }) => {
        const text = currentTarget.value.trim();
        if (key !== 'Enter' || nativeEvent.isComposing || text === '') return;
        navigate(placeOf(text, roles));
        currentTarget.value = '';
      }}
    />
  );
}

function DeadEnd({ title, hint }: { title: string; hint: string }): ReactElement {
  const action = <To href="/">{t.home}</To>;
  return (
    <Page title={title}>
      <Empty title={hint} action={action} />
    </Page>
  );
}

function Screens({ roles, home }: { roles: readonly Role[]; home: string }): ReactElement {
  return (
    <Switch>
      <Route path="/">
        <Redirect to={home} replace />
      </Route>
      {SCREENS.map(({ path, page: Screen, roles: allowed }) => (
        <Route<Record<string, string>> key={path} path={path}>
          {({ id = '' }) =>
            allowed.some((role) => roles.includes(role)) ? (
              <Screen id={id} />
            ) : (
              <DeadEnd title={t.forbidden} hint={t.needs(allowed.map((role) => term(role)).join(', '))} />
            )
          }
        </Route>
      ))}
      <Route>
        <DeadEnd title={t.missing} hint={t.check} />
      </Route>
    </Switch>
  );
}

export function Frame({ profile }: { profile: Profile }): ReactElement {
  const [path] = useLocation();
  const [isMenuOpen, menu] = useDisclosure();
  const main = useRef<HTMLElement>(null);
  const areas = areasFor(profile.roles);
  // As after loading a page: a screen reader starts at its top, and Tab goes on from there.
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);
  return (
    <StaffContext value={profile}>
      <div className="frame">
        <aside>
          <div className="sidebar">
            <Brand />
            <Navigation profile={profile} areas={areas} />
          </div>
        </aside>
        <Drawer
          opened={isMenuOpen}
          onClose={menu.close}
          size={280}
          title={<Brand />}
          closeButtonProps={{ 'aria-label': t.close }}
        >
          <Navigation profile={profile} areas={areas} onLeave={menu.close} />
        </Drawer>
        <div className="content">
          <header className="topbar">
            <Burger hiddenFrom="md" size="sm" aria-label={t.menu} onClick={menu.open} />
            <Finder roles={profile.roles} />
            <Button component="a" href="/docs" variant="subtle" color="gray" size="compact-sm" fw={400} ml="auto">
              API
            </Button>
          </header>
          <main ref={main} tabIndex={-1}>
            <Boundary key={path}>
              <Suspense fallback={<Loading />}>
                <Screens roles={profile.roles} home={areas[0]?.screens[0]?.path ?? ''} />
              </Suspense>
            </Boundary>
          </main>
        </div>
      </div>
    </StaffContext>
  );
}
