// Top group first. A lib imports from its own group and those below it, only through their index, and never in a cycle.
const GROUPS = ['server', 'oversight', 'books', 'spending', 'access', 'context', 'mcp', 'core', 'client'];

const anyOf = (folders) => `^libs/(${folders.join('|')})/`;
const TESTS = '\\.spec\\.ts$|(^|/)test/';

module.exports = {
  forbidden: [
    ...GROUPS.map((group, index) => ({
      name: `imports-of-${group}-run-downward`,
      severity: 'error',
      from: { path: anyOf([group]) },
      to: { path: `^apps/|${anyOf(GROUPS.slice(0, index))}` },
    })),
    { name: 'lib-has-a-group', severity: 'error', from: { path: '^libs/', pathNot: anyOf(GROUPS) }, to: {} },
    {
      name: 'through-the-index',
      severity: 'error',
      from: { path: '^((?:apps|libs)/.+?)/(?:src|examples)/', pathNot: TESTS },
      to: { path: '^(apps|libs)/', pathNot: ['^$1/', '/src/index\\.ts$'] },
    },
    {
      name: 'only-the-cli-starts-apps',
      severity: 'error',
      from: { path: '^apps/([^/]+)/', pathNot: '^apps/cli/' },
      to: { path: '^apps/', pathNot: '^apps/$1/' },
    },
    {
      name: 'pages-use-the-public-api',
      severity: 'error',
      from: { path: '^apps/console/' },
      to: { path: '^libs/', pathNot: anyOf(['client', 'core/money']) },
    },
    {
      name: 'user-pages-stay-light',
      severity: 'error',
      from: { path: '^apps/console/src/(user|shared)/' },
      to: { path: '^apps/console/src/staff/' },
    },
    {
      name: 'no-test-code-shipped',
      severity: 'error',
      from: { pathNot: TESTS },
      to: { path: '^test/|^libs/.+/test/' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
