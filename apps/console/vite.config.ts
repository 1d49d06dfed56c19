import { resolve } from 'node:path';
import { defineConfig } from 'vite';

const at = (path: string): string => resolve(import.meta.dirname, path);
const SERVICE = process.env.SERVICE_URL ?? 'http://localhost:8080';

export default defineConfig({
  root: at('.'),
  resolve: { alias: [{ find: /^#([a-z/-]+)$/, replacement: at('../../libs/$1/src/index.ts') }] },
  // The service puts a fresh nonce in this placeholder's place, for the styles that Mantine writes at run time.
  html: { cspNonce: '__NONCE__' },
  build: {
    outDir: at('../../dist/pages'),
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    license: { fileName: 'assets/licenses.md' },
    rolldownOptions: {
      input: { user: at('user.html'), staff: at('staff.html') },
      // The libraries' "use client" directives mean nothing without server rendering.
      onLog: (level, log, report) => {
        if (log.code !== 'MODULE_LEVEL_DIRECTIVE') report(level, log);
      },
    },
  },
  server: {
    proxy: {
      '/v1': SERVICE,
      '^/console': { target: SERVICE, bypass: () => '/staff.html' },
      '^/(me|approve)\\b': { target: SERVICE, bypass: () => '/user.html' },
    },
  },
});
