// Top row first. A lib imports only from rows below its own, and only through their index.
const ROWS = [
  ['server'],
  ['operations'],
  ['audit', 'webhooks'],
  ['finance'],
  ['payments', 'consent'],
  ['screening'],
  ['tasks'],
  ['identity', 'policy', 'providers', 'connectors'],
  ['directory'],
  ['ledger', 'jobs', 'orders'],
  ['event-log', 'vault', 'amounts', 'mcp'],
  ['database', 'money', 'time', 'detector', 'proofs'],
  ['refusal', 'client'],
];

const anyOf = (libs) => `^libs/(${libs.join('|')})/`;
const TESTS = '\\.spec\\.ts$|(^|/)test/';

module.exports = {
  forbidden: [
    ...ROWS.map((row, index) => ({
      name: `row-of-${row[0]}`,
      severity: 'error',
      from: { path: anyOf(row) },
      to: { path: `^apps/|${anyOf(ROWS.slice(0, index + 1).flat())}`, pathNot: '^libs/$1/' },
    })),
    { name: 'lib-has-a-row', severity: 'error', from: { path: '^libs/', pathNot: anyOf(ROWS.flat()) }, to: {} },
    {
      name: 'through-the-index',
      severity: 'error',
      from: { path: '^((?:apps|libs)/[^/]+)/', pathNot: TESTS },
      to: { path: '^(apps|libs)/', pathNot: ['^$1/', '^[^/]+/[^/]+/src/index\\.ts$'] },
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
      to: { path: '^libs/', pathNot: anyOf(['client', 'money']) },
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
      to: { path: '^test/|^libs/[^/]+/test/' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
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
