import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import ts from 'typescript-eslint';

const TESTS = ['**/*.spec.ts', 'test/**/*.ts', 'libs/**/test/**/*.ts'];

export default defineConfig(
  globalIgnores(['**/dist', 'coverage', 'libs/client/src/generated']),
  js.configs.recommended,
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: { console: 'readonly', process: 'readonly' } } },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      'max-lines-per-function': ['error', { max: 70, skipComments: true }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      // Signatures are annotated even where they could be inferred.
      '@typescript-eslint/no-unnecessary-type-annotations': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    // Every change goes through the command bus, so only handlers and their collaborators write to the ledger.
    files: ['libs/**/*.ts', 'apps/{api,cli,worker}/**/*.ts'],
    ignores: [...TESTS, 'libs/**/commands/**', 'libs/core/ledger/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'MemberExpression[object.type!="Super"][property.name=/^(transact|change)$/]',
          message: 'Send a command. Only files in commands/ write to the ledger.',
        },
      ],
    },
  },
  {
    // A decision has to come out the same when it is made again, so nothing here may look at the world.
    files: ['libs/**/domain/**/*.ts'],
    ignores: TESTS,
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: ['@nestjs/*', 'node:*', 'kysely', '#core/database', '#core/event-log'] },
      ],
      'no-restricted-syntax': [
        'error',
        { selector: ':function[async=true]', message: 'Deciders and slices are synchronous.' },
        { selector: 'TryStatement', message: 'The ledger interrupts a decider to fetch history; let that through.' },
        { selector: 'MemberExpression[object.name="Date"][property.name="now"]', message: 'Take the time as input.' },
        { selector: 'MemberExpression[object.name="Math"][property.name="random"]', message: 'Take ids as input.' },
        {
          selector: ':matches(Program, ExportNamedDeclaration) > VariableDeclaration[kind="let"]',
          message: 'A module in domain/ keeps no state.',
        },
      ],
    },
  },
  {
    // Requests, replies and Nest's options are classes only to carry decorators. Their values are plain objects.
    files: ['apps/api/**/*.ts', 'libs/server/**/*.ts', 'bench/support/baseline-server.ts'],
    rules: {
      '@typescript-eslint/no-misused-spread': 'off',
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
    },
  },
  {
    files: ['apps/console/src/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: {
      'react-hooks/rules-of-hooks': 'error',
      'react-hooks/exhaustive-deps': 'error',
      'no-restricted-syntax': [
        'error',
        { selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]', message: 'Text stays text.' },
      ],
    },
  },
  {
    files: TESTS,
    rules: {
      'max-lines-per-function': 'off',
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
      // Jest's asymmetric matchers are typed as `any`.
      '@typescript-eslint/no-unsafe-assignment': 'off',
    },
  },
);
