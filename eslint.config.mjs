import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const layer = (name) => ({
  regex: `^(\\.\\./)+${name}(/|$)`,
  message: 'Imports run one way: see docs/architecture.md.',
});
const editorApis = { group: ['vscode', 'vscode-language*'], message: 'Only the adapters know about editors.' };
const io = { group: ['node:*'], message: 'The core is pure: no I/O.' };

const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] } },
  {
    files: ['client/src/**/*.ts', 'server/src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  // VS Code declares Disposable as a class, and takes anything with a dispose method for one.
  { files: ['client/src/**'], rules: { '@typescript-eslint/no-unsafe-class-instance-assignment': 'off' } },
  { files: ['**/*.mjs'], languageOptions: { globals: { process: 'readonly', console: 'readonly' } } },

  forbid(
    'server/src/core/**',
    ...['cluster', 'workspace', 'engine', 'lsp', 'cli', 'protocol'].map(layer),
    editorApis,
    io,
  ),
  forbid('server/src/cluster/**', ...['workspace', 'engine', 'lsp', 'cli', 'protocol'].map(layer), editorApis),
  forbid('server/src/workspace/**', ...['cluster', 'engine', 'lsp', 'cli', 'protocol'].map(layer), editorApis),
  forbid('server/src/engine/**', ...['lsp', 'cli', 'protocol'].map(layer), editorApis),
  forbid('server/src/lsp/**', ...['cluster', 'workspace', 'cli'].map(layer)),
  forbid('server/src/cli/**', ...['cluster', 'workspace'].map(layer)),
  forbid('client/src/**', { regex: 'server/src/(?!protocol$)', message: 'The client imports only the protocol.' }),
  {
    files: ['server/src/core/**'],
    rules: {
      'no-restricted-globals': ['error', 'process', 'setTimeout', 'setInterval', 'fetch'],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: 'Take the time as an argument.' },
      ],
    },
  },
);
