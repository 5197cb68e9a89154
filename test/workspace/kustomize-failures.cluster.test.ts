import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeWith } from '../support/cluster';
import { folderWith } from './folder';
import { describePlace, failureOf, render } from './kustomize';

const secret = 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  password: hunter2\n';

const own = (text: string) => ({ 'kustomization.yaml': text });
const patched = (patch: string) => ({
  ...own('resources: [a.yaml]\npatches: [{ path: p.yaml, target: { name: db } }]'),
  'a.yaml': secret,
  'p.yaml': patch,
});
const failures = [
  ['kustomization.yaml:2: absent.yaml does not exist', own('resources:\n- absent.yaml')],
  [
    '../b/kustomization.yaml:1: c.yaml does not exist',
    { ...own('resources: [../b]'), '../b/kustomization.yaml': 'patches: [{ path: c.yaml }]' },
  ],
  [
    'kustomization.yaml:1: the file that is named there does not exist',
    own('secretGenerator: [{ name: a, files: [key=hunter2] }]'),
  ],
  ['kustomization.yaml:2: unknown field "resourses"', own('namePrefix: a\nresourses: []')],
  ['kustomization.yaml:2: mapping values are not allowed', own('namePrefix: a\nnamespace: a: hunter2')],
  ['kustomization.yaml:1: the folder has no kustomization.yaml', { ...own('resources: [b]'), 'b/a.yaml': secret }],
  ['--enable-helm', own('helmCharts: [{ name: a }]')],
  ['plugins disabled', { ...own('generators: [a.yaml]'), 'a.yaml': secret.replace('v1', 'example.com/v1') }],
  ['not in or below', { ...own('resources: [../a.yaml]'), '../a.yaml': secret }],
  ['cycle', { ...own('resources: [../b]'), '../b/kustomization.yaml': 'resources: [../app]' }],
  [
    'kustomization.yaml:5: a literal is not',
    own('secretGenerator:\n- name: a\n  literals:\n  - A=hunter2\n  - hunter2'),
  ],
  ['kustomization.yaml:2: secretGenerator', own('secretGenerator:\n- { name: a, literals: [A: hunter2] }')],
  [
    'b.env:2: it is not UTF-8',
    {
      ...own('secretGenerator: [{ name: a, envs: [a.env, b.env] }]'),
      'a.env': 'A=é',
      'b.env': Buffer.from('B=1\nC=hunter2é', 'latin1'),
    },
  ],
  ['no base generates db', own('secretGenerator: [{ name: db, behavior: merge, literals: [A=hunter2] }]')],
  ['a.yaml: an object has no metadata.name', { 'a.yaml': secret.replace('name:', 'nam:') }],
  ['a.yaml:13: a value starts with *', { 'a.yaml': `${secret}---\n${secret.replace('hunter2', '*hunter2')}` }],
  [
    'b.yaml: Secret db is declared twice',
    { ...own('resources: [a.yaml, b.yaml]'), 'a.yaml': secret, 'b.yaml': secret },
  ],
  ['a patch is for Secret db', { ...own('patches: [{ path: a.yaml }]'), 'a.yaml': secret }],
  ['a.yaml:7: a key is repeated', { 'a.yaml': secret + secret }],
  ['unable to parse', own('patches:\n- patch: |\n    stringData: [hunter2\n')],
  ['p.yaml:1: unable to parse a patch', patched('stringData: [hunter2')],
  ['names a path that the object lacks', patched('- { op: replace, path: /a/b, value: hunter2 }')],
  ['test operation failed', patched('- { op: test, path: /stringData/password, value: hunter2x }')],
  ['replicas names web', own('replicas: [{ name: web, count: 1 }]')],
];

describeWith('kustomize')('a kustomization that does not render', () => {
  describe.each(['saved', 'unsaved'])('with %s files', (state) => {
    test.each(failures)("a failure says %j, and no Secret's value", async (cause, files) => {
      const all = { ...own('resources: [a.yaml]'), ...files };
      const at = folderWith(Object.fromEntries(Object.entries(all).map(([file, text]) => [`app/${file}`, text])));
      const edit = [at('app/kustomization.yaml'), `${all['kustomization.yaml']}\n`];
      const failure = await failureOf(render(at('app'), { unsaved: new Map(state === 'saved' ? [] : [edit]) }));
      expect(failure.message).toContain(cause);
      expect(failure.message).not.toMatch(/hunter2|kube-ownership-/);
      expect(failure.message).not.toContain(at());

      const [, file, line = '1'] = /^kustomize failed: ([\w./]+)(?::(\d+))?: /.exec(failure.message) ?? [];
      expect(failure.file).toBe(file && path.join(at('app'), file));
      if (!file) return;
      expect(failure.text.slice(0, failure.anchor.start).split('\n')).toHaveLength(Number(line));
    });
  });

  test('a line of an env file that is no pair keeps its Secret from being checked, and no other object', async () => {
    const at = folderWith({
      ...own('secretGenerator: [{ name: bad, envs: [bad.env] }, { name: good, envs: [good.env] }]'),
      'bad.env': 'A=1\nPASSWORD: hunter2\n',
      'good.env': '\ufeffEMPTY=\r\n# a: comment\r\n  B=a=b\r\n',
    });
    const { objects, problems } = await render(at());
    expect(objects.map(({ object }) => Object.keys(object.data))).toEqual([['B', 'EMPTY']]);
    expect(problems.map((one) => describePlace(at, one))).toEqual(['bad.env: PASSWORD: hunter2']);
  });

  test('a missing program is named', async () => {
    const at = folderWith({ ...own('resources: [a.yaml]'), 'a.yaml': secret });
    await expect(render(at(), { env: { PATH: at() } })).rejects.toThrow('Neither kustomize nor kubectl');
  });
});
