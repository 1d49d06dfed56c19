import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

// Jest on Node 20 cannot require ES modules, so these packages are compiled to CommonJS along with our code.
const ES_MODULES = [
  '@nestjs',
  'path-to-regexp',
  'cookie',
  'file-type',
  'jose',
  'iconv-lite',
  'opencc-js',
  'p-limit',
  'yocto-queue',
  's3mini',
];

const swc = JSON.parse(readFileSync('.swcrc', 'utf8'));

const shared = {
  testEnvironment: '<rootDir>/test/support/environment.ts',
  transform: {
    // Each file of tests loads its modules anew, so a lib's index loads only the files whose exports are used.
    '/src/index\\.ts$': ['@swc/jest', { ...swc, module: { lazy: { patterns: ['^\\.'] } } }],
    '\\.m?[jt]s$': '@swc/jest',
  },
  transformIgnorePatterns: [`/node_modules/(?!(${ES_MODULES.join('|')})/)`],
  moduleNameMapper: { '^#([a-z/-]+)$': '<rootDir>/libs/$1/src/index.ts', '^(\\.{1,2}/.*)\\.js$': '$1' },
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/test'],
};

export default {
  testTimeout: 60_000,
  // The suites mostly wait for the services that they start, so one core need not be left free.
  maxWorkers: Math.min(availableParallelism(), 4),
  testSequencer: './test/support/sequencer.js',
  projects: [
    {
      ...shared,
      displayName: 'embedded',
      globals: { WARM_PROCESSES: true },
      testRegex: '(?<!\\.(servers|corpora|models))\\.spec\\.ts$',
    },
    // These need PostgreSQL, Redis or another program on the machine, and fail when it is missing.
    { ...shared, displayName: 'servers', testRegex: '\\.servers\\.spec\\.ts$' },
    // These score against public data in CORPORA_DIR, and fail when it is not set.
    { ...shared, displayName: 'corpora', testRegex: '\\.corpora\\.spec\\.ts$' },
    // These need model files, and fail without them. docs/screening.md says how to prepare them.
    { ...shared, displayName: 'models', testRegex: '\\.models\\.spec\\.ts$' },
  ],
};
