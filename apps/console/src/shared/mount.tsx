import { MantineProvider } from '@mantine/core';
import { notifyManager } from '@tanstack/react-query';
import { type ReactNode, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './base.css';
import { locale } from './language.js';
import { Boundary } from './states.js';
import { readableText, theme } from './theme.js';

/** Starts a page. The entry imports Mantine's styles first: all of them, or only those of the components it uses. */
export function mount(page: ReactNode): void {
  const nonce = document.querySelector<HTMLMetaElement>('meta[property=csp-nonce]')?.nonce ?? '';
  // The scroll lock under a dialog looks for its nonce under this name.
  Object.assign(globalThis, { __webpack_nonce__: nonce });
  // By default a button learns on a timer that it is sending, and on a busy device a second click gets in first.
  notifyManager.setScheduler(queueMicrotask);
  document.documentElement.lang = locale;
  createRoot(document.getElementById('root') ?? document.body).render(
    <StrictMode>
      <MantineProvider
        theme={theme}
        cssVariablesResolver={readableText}
        forceColorScheme="light"
        getStyleNonce={() => nonce}
      >
        <Boundary>{page}</Boundary>
      </MantineProvider>
    </StrictMode>,
  );
}
