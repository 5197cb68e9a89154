import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { plainText } from '../../server/src/core/text/escape';
import { sarifErrors } from '../cli/sarif-schema';
import { asGitops, liveConfigMap, shop } from '../cli/shop';
import { scratch } from '../support/cli';
import { startServer } from '../support/lsp';
import { runs, timeout } from './settings';
import { tour } from './tour';

const pieces = [
  ...[
    '[a](command:x)',
    '![](//a.test)',
    '<b>',
    '<!--',
    '**',
    '_',
    '~~',
    '`',
    '```',
    '\\',
    '&lt;',
    '$(alert)',
    '|',
    '# ',
    '- ',
    '1. ',
    '> ',
  ],
  ...['https://a.test', 'www.a.test', 'a@a.test', 'mailto:a@a.test'],
  ...['\x1b[2J', '\x1b]8;;x\x07', '\x9b', '\u202e', '\u2028', '\r', '\n', '\n\n', '\t', '\0'],
  ...['\n::error::x', '::', '%0A', '%', ',', '{0}'],
  ...['$(touch ran)', '`touch ran`', '; touch ran', "'", '"', '$HOME', '*', '!!', ' ', '--force', '한🚀'],
];
const hostile = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(''));
const actsOnTerminal = /(?!\n)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u;

/** `word` names a manager, two keys and a value. The file conflicts over one key, and drops the other, which is shared. */
function caseOf(word: string, name = 'settings') {
  const [contested, shared] = [`a${word}`, `b${word}`];
  const live = liveConfigMap({ gitops: { [shared]: 'x' }, [word]: { [contested]: word, [shared]: 'x' } }, name);
  live.metadata.ownerReferences = [{ apiVersion: 'v1', kind: word, name: word, uid: 'gone' }];
  const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { [contested]: 'mine' } };
  // YAML and JSON both take these only as escapes.
  const text = JSON.stringify(object, undefined, 1).split('\n').map(plainText).join('\n');
  return { live, text };
}

/** Gives a function that shows the editor the case of a word. */
async function editor(fileName = 'a.json') {
  const place = scratch();
  const client = await startServer(place, {
    namespace: 'shop',
    applier: 'kubectl-server-side',
    fieldManager: 'gitops',
  });
  const file = await client.open(fileName, '');
  let round = 0;
  const show = async (word: string) => {
    const { live, text } = caseOf(word);
    await client.configure({ snapshot: place.write(`dumps/${round++}.json`, JSON.stringify(live)) });
    await file.type(text);
    return tour(
      client,
      file,
      ['"kind"', '"data"', '"mine"'].map((needle) => text.indexOf(needle) + 1),
    );
  };
  return { ...place, file, show };
}

it('outside text stays text in Markdown', { timeout }, async () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  // As on GitHub and in VS Code, a bare domain such as cert-manager.io is no link.
  markdown.linkify.set({ fuzzyLink: false });
  const tokensOf = (hover: string) => markdown.parse(hover, {}).flatMap((token) => token.children ?? token);
  const markupOf = (hover: string) => tokensOf(hover).flatMap(({ type }) => (type === 'text' ? [] : type));
  const { show } = await editor();
  const harmless = (await show('harmless')).hovers;
  expect(harmless).toHaveLength(3);

  await fc.assert(
    fc.asyncProperty(hostile, async (word) => {
      const { hovers, hints, lenses, actions } = await show(word);
      expect(hovers.map(markupOf)).toEqual(harmless.map(markupOf));
      for (const hover of hovers)
        expect(
          tokensOf(hover)
            .map(({ content }) => content)
            .join(''),
        ).toContain(plainText(word.trim()));
      const labels = [
        ...hints.map(({ label }) => label),
        ...lenses.map(({ command }) => command.title),
        ...actions.map(({ title }) => title),
      ];
      expect(labels.join()).not.toMatch(/\p{Cc}/u);
    }),
    { ...runs(40), examples: pieces.map((piece) => [piece]) },
  );
});

it('outside text stays one word in a shell command', { timeout }, async () => {
  const { show, write, dir, file } = await editor(`it's "$(touch ran)" *.json`);
  chmodSync(write('bin/kubectl', `#!/bin/sh\nprintf '%s\\0' "$@"`), 0o755);
  const argumentsOf = (actions, title: RegExp) => {
    const { command } = actions.find((action) => title.test(action.title)).command.arguments[0];
    expect(command).not.toMatch(/\p{Cc}/u);
    const env = { CONTEXT: 'lab', PATH: `${path.join(dir, 'bin')}:${process.env.PATH}` };
    return execFileSync('bash', ['-c', command], { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' })
      .split('\0')
      .slice(0, -1);
  };

  await fc.assert(
    fc.asyncProperty(hostile, async (word) => {
      const { actions } = await show(word);
      expect(argumentsOf(actions, /by force/).slice(-2)).toEqual(['-f', file.file]);
      const [, namespace, verb, type, patch, ...rest] = argumentsOf(actions, /really removes/);
      expect([namespace, verb, type, ...rest]).toEqual([
        '--namespace=shop',
        'patch',
        '--type=json',
        '--',
        'configmap/settings',
      ]);
      const key = `b${word}`.replaceAll('~', '~0').replaceAll('/', '~1');
      expect(JSON.parse(patch.replace('--patch=', ''))).toEqual([{ op: 'remove', path: `/data/${key}` }]);
      expect(existsSync(path.join(dir, 'ran'))).toBe(false);
    }),
    { ...runs(10), examples: pieces.map((piece) => [piece]) },
  );
});

it('outside text stays text on a terminal and in CI', { timeout }, async () => {
  const words = [...pieces, ...fc.sample(hostile, runs(60))];
  const cases = words.map((word, i) => caseOf(word, `c${i}`));
  const { write, run } = shop([...cases, caseOf(pieces.join(''), 'all')].map(({ live }) => live));
  cases.forEach(({ text }, i) => write(`${i}${words[i].replace(/[/\0]/g, '')}.json`, text));

  const spec = { ignoreDifferences: [{ kind: 'ConfigMap', jqPathExpressions: ['.data[]', pieces.join('')] }] };
  const application = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: 'app' }, spec };
  const rules = write('rules.txt', plainText(JSON.stringify(application)));

  const check = (format: string) => run(['check', '.', ...asGitops, `--format=${format}`]);
  const [json, github, sarif, ...others] = await Promise.all([
    ...['json', 'github', 'sarif', 'text'].map(check),
    ...[
      ['diff', '.', ...asGitops],
      ...['.', 'cm/all'].map((target) => ['blame', target]),
      ['tree', 'cm/all'],
      ['ignored', 'cm/all', '--rules', rules],
      ['delete-preview', 'cm/all'],
      ['blame', `cm/${pieces.join('').replaceAll('\0', '')}`],
    ].map((args) => run(args)),
  ]);
  for (const { stdout, stderr } of [json, github, sarif, ...others]) {
    expect(stdout + stderr).not.toMatch(actsOnTerminal);
    expect(stdout + stderr).not.toMatch(/Internal error|^$/);
  }

  const { findings } = json.json();
  expect(
    findings
      .filter(({ code }) => code === 'conflict')
      .map(({ managers }) => managers[0])
      .sort(),
  ).toEqual(words.toSorted());
  expect(sarifErrors(sarif.json())).toEqual([]);

  // Read back as the runner reads them: one command a line, its properties split at commas and ended by "::".
  const annotations = github.stdout
    .split('\n')
    .slice(0, -3)
    .map((line) => {
      const [, properties, message] = /^::(?:error|warning|notice) (.*?)::(.*)$/.exec(line);
      const pairs = properties.split(',').map((pair) => /^(\w+)=(.*)$/.exec(pair).slice(1).map(decodeURIComponent));
      return [pairs.map(([name]) => name).join(), pairs[0][1], decodeURIComponent(message)];
    });
  expect(annotations).toEqual(
    findings.map(({ file, message }) => ['file,line,col,endColumn,title', plainText(file), plainText(message)]),
  );
});
