import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readManifests } from '../../server/src/core/manifest/read';
import { chartFolders, readCode } from '../../server/src/workspace/helm/chart';
import { runHelm } from '../../server/src/workspace/helm/run';
import { TemplateMap } from '../../server/src/workspace/helm/template-map';
import { describeWith, programs } from '../support/cluster';
import { folderWith, readerWith } from './folder';

const configMap = (name, rest = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;
const chartFile = (name) => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`;

const chart = {
  'chart/Chart.yaml': `${chartFile('web')}dependencies: [{ name: db, alias: store, version: 1.0.0 }]\n`,
  'chart/values.yaml': 'color: blue\npassword: hunter2\n',
  'chart/templates/two.yaml': `${configMap('{{ .Release.Name }}-{{ .Values.color }}')}---\n${configMap('{{ .Release.Namespace }}')}`,
  'chart/templates/tests/hook.yaml': configMap('hook', '  annotations: { helm.sh/hook: test }\n'),
  'chart/charts/db/Chart.yaml': chartFile('db'),
  'chart/charts/db/templates/db.yaml': configMap('db'),
  'prod.yaml': 'color: red\ntoken: "correct horse"\n',
};

async function render(at, options = {}) {
  const [chart, files] = [at('chart'), readerWith()];
  const { text } = await runHelm({
    chart,
    release: 'shop',
    values: [at('prod.yaml')],
    actions: (await readCode(chart, files)).actions,
    ...options,
    env: { PATH: path.dirname(programs.helm), HOME: at(), ...options.env },
  });
  const templates = await TemplateMap.of(text, await chartFolders(chart, files), files, undefined);
  return { text, templateAt: (offset) => templates.fileAt(offset) };
}

describeWith('helm')('Helm', () => {
  test("renders with a release's values, and links each object to its template", async () => {
    const at = folderWith(chart);
    const { text, templateAt } = await render(at, { namespace: 'prod' });
    const objects = readManifests(text).manifests.map(({ object, span }) => [
      object.metadata.name,
      templateAt(span.start),
    ]);
    expect(Object.fromEntries(objects)).toEqual({
      'shop-red': at('chart/templates/two.yaml'),
      prod: at('chart/templates/two.yaml'),
      db: at('chart/charts/db/templates/db.yaml'),
      hook: at('chart/templates/tests/hook.yaml'),
    });
  });

  test('contacts no cluster and fetches no schema', async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end('{}', () => requests++)).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    const at = folderWith({
      ...chart,
      'chart/values.schema.json': JSON.stringify({ $ref: `${url}/schema.json` }),
      'chart/templates/lookup.yaml': configMap('found-{{ len (lookup "v1" "Secret" "default" "a") }}'),
    });
    const { text } = await render(at, { env: { HELM_KUBEAPISERVER: url } });
    expect([text.includes('found-0'), requests]).toEqual([true, 0]);
  });

  test.each([
    [
      '{{ .Values.absent.field }}',
      'templates/bad.yaml:1: nil pointer: a value on the way to this field is not set (.Values.absent.field)',
    ],
    ['{{ define "a" }}\n{{ .Values.b.c }}{{ end }}\n{{ include "a" . }}', 'templates/bad.yaml:2: nil pointer'],
    ['{{ include "web.name" . }}', 'templates/bad.yaml:1: the named template is not defined (web.name)'],
    ['\n{{ toYml . }}', 'templates/bad.yaml:2: the function is not defined (toYml)'],
    ['{{ if true }}', 'templates/bad.yaml:1: unexpected EOF'],
    ['{{ b64enc .Values.absent }}', 'expected string (.Values.absent)'],
    ['{{ required "Set a region" .Values.region }}', 'templates/bad.yaml:1: Set a region.'],
    ['{{ fail (print "weak: " .Values.password " " (b64enc .Values.token)) }}', 'templates/bad.yaml:1: weak:'],
    ['{{ fail (toJson .Values) }}', 'templates/bad.yaml:1: its message is not shown'],
    ['{{ tpl (print "{{" .Values.password "}}") . }}', 'the function is not defined.'],
    ['{{ range .Values.token }}{{ end }}', "range can't iterate over"],
    ['a: *{{ .Values.password }}', 'unknown anchor'],
    ['a: 1\nb: {{ .Values.password }}: c', 'templates/bad.yaml does not render as YAML, near line 2'],
  ])('%s fails with the cause and without a value', async (template, cause) => {
    const failure = await render(folderWith({ ...chart, 'chart/templates/bad.yaml': template })).catch(
      (error) => error,
    );
    expect(failure).toMatchObject({ reason: 'render', message: expect.stringContaining(cause) });
    expect(failure.message).not.toMatch(/hunter2|horse/);
  });

  test.each(['prod.yaml', 'chart/values.yaml', 'chart/charts/db/values.yaml'])('a broken %s is named', async (file) => {
    const at = folderWith({ ...chart, [file]: 'a: 1\npassword: hunter2: x\n' });
    await expect(render(at)).rejects.toThrow(`${file.replace('chart/', '')}:2: mapping values are not allowed`);
  });

  test('a missing dependency or program is named', async () => {
    const at = folderWith({ 'chart/Chart.yaml': chart['chart/Chart.yaml'], 'prod.yaml': '' });
    await expect(render(at)).rejects.toThrow('missing in charts/ directory: db');
    await expect(render(at, { env: { PATH: at() } })).rejects.toThrow('helm is not on PATH');
  });
});
