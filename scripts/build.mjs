// Bundles the extension and the command line, which is also the language server, into dist/.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { slimClientNode } from './slim-client-node.mjs';

const isDebug = process.argv.includes('--debug');

/** V8 skips over a string much sooner than over a large object literal. */
const generatedJsonAsText = {
  name: 'generated-json-as-text',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.generated\.json$/ }, ({ path: file }) => {
      const compact = JSON.stringify(JSON.parse(readFileSync(file, 'utf8')));
      return { contents: `export default JSON.parse(${JSON.stringify(compact)});` };
    }),
};

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: !isDebug,
  sourcemap: isDebug,
  metafile: true,
  // Its build for Node looks up an environment variable at every token, and prints the file if that is set.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  legalComments: 'none',
  logLevel: 'warning',
};

const results = await Promise.all([
  build({ ...shared, entryPoints: ['client/src/extension.ts'], outfile: 'dist/extension.cjs', external: ['vscode'] }),
  build({
    ...shared,
    entryPoints: { cli: 'server/src/cli/main.ts', 'jq-worker': 'server/src/tools/argocd/jq-worker.js' },
    outdir: 'dist',
    plugins: [generatedJsonAsText, slimClientNode],
    // One CommonJS file starts sooner than many modules do, and a lazy import() in it still runs only when needed.
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
  }),
]);

const notices = 'dist/third-party-licences.txt';
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
writeFileSync(
  notices,
  [...packages]
    .sort()
    .map(licenceOf)
    .join(`\n${'-'.repeat(80)}\n`),
);

const format = 'dist/package.json';
writeFileSync(format, JSON.stringify({ type: 'commonjs' }));

const current = new Set([notices, format, ...results.flatMap(({ metafile }) => Object.keys(metafile.outputs))]);
for (const name of readdirSync('dist')) if (!current.has(`dist/${name}`)) rmSync(`dist/${name}`, { recursive: true });

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(path.join(folder, file), 'utf8') : ''}`;
}
