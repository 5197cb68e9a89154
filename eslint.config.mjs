import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import tseslint from 'typescript-eslint';

/** Each may import only from those after it. `lsp` and `cli` come before them all. */
const layers = [['engine'], ['tools'], ['cluster', 'workspace'], ['core']];
const adapters = ['lsp', 'cli', 'protocol'];

/** For the layer `own`: the adapters, the layers before it, and the one beside it. */
const forbiddenTo = (own) => {
  const upToOwn = layers.slice(0, layers.findIndex((names) => names.includes(own)) + 1).flat();
  return [...adapters, ...upToOwn.filter((name) => name !== own)].map((name) => `./server/src/${name}`);
};
const oneWay = layers.flat().map((own) => ({
  target: `./server/src/${own}`,
  from: forbiddenTo(own),
  message: 'Imports run one way: see docs/architecture.md.',
}));

const throughFacade = [
  { regex: '^(\\.\\./)+(engine/|tools(/|$)|cluster/|workspace/)', message: 'Import from the facade, engine/index.ts.' },
  {
    regex: '^(\\.\\./)+core/(?!text/|(failure|json|maps|object|manifest/positions)$)',
    allowTypeImports: true,
    message: 'Of the core, the adapters import only types and text helpers. The rest comes through engine/index.ts.',
  },
];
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

  {
    files: ['client/src/**/*.ts', 'server/src/**/*.ts'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/resolver-next': [createNodeResolver({ extensions: ['.ts', '.js', '.json'] })],
    },
    rules: {
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { zones: oneWay }],
    },
  },
  forbid('server/src/core/**', editorApis, io),
  forbid('server/src/{engine,tools,cluster,workspace}/**', editorApis),
  forbid('server/src/lsp/**', ...throughFacade, { regex: '^(\\.\\./)+cli/', message: 'Only cli starts lsp.' }),
  forbid('server/src/cli/**', ...throughFacade),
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
