import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { update } from '../../../server/src/core/apply/update';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { formatPath } from '../../../server/src/core/fields/path';
import { codes, findingsOnObject } from '../../../server/src/core/findings/registry';
import { planApply } from '../../../server/src/core/tools/choose';
import { predict } from '../../../server/src/core/tools/predict';
import { noRecords } from '../../../server/src/core/tools/records';
import { configMap, deployment } from '../../support/manifests';

/** Plays a history of [applier or "edit", manager, YAML] on the model, and gives the findings for its last step. */
function findings(...history: [string, string | undefined, string][]) {
  let live, found;
  for (const [applier, fieldManager, yaml] of history) {
    const manifest = parse(yaml);
    manifest.metadata.namespace = 'shop';
    const shape = builtinShape(manifest.apiVersion, manifest.kind);
    if (applier === 'edit') {
      live = update({ live, next: { ...live, data: manifest.data }, shape, manager: fieldManager }).result;
      continue;
    }
    const plan = planApply({ manifest, live, shape, choice: { applier, fieldManager }, records: noRecords });
    const outcome = predict(plan, live, shape);
    found = findingsOnObject({ manifest, live, shape, plan, outcome, invocation: {}, history: [] });
    live = outcome.result;
  }
  return found;
}

const brief = (found) => found.map(({ code, path }) => `${code} ${formatPath(path)}`);
const twice = (before: string, after: string) =>
  brief(findings(['server-side', 'me', before], ['server-side', 'me', after]));
const labelled = (labels: string) =>
  configMap({ a: 'b' }).replace('name: settings', `name: settings\n  labels: ${labels}`);

describe('a dropped field', () => {
  it('is no surprise where it equals its default', () => {
    expect(twice(deployment({ replicas: 1 }), deployment())).toEqual([]);
  });

  it('is one finding at the top of its subtree', () => {
    const container = 'resources: {limits: {cpu: "1", memory: 1Gi}}';
    expect(twice(deployment({ container }), deployment())).toEqual([
      'field-deleted .spec.template.spec.containers[name="web"].resources',
    ]);
  });

  it("is named alone where others' fields keep its parent", () => {
    const found = findings(
      ['server-side', 'me', labelled('{mine: x}')],
      ['server-side', 'you', labelled('{yours: x}')],
      ['server-side', 'me', configMap({ a: 'b' })],
    );
    expect(brief(found)).toEqual(['field-deleted .metadata.labels.mine']);
  });

  it('includes one set to null, or left out of an emptied map', () => {
    expect(twice(deployment({ replicas: 5 }), deployment({ replicas: 'null' }))).toEqual([
      'reverts-to-default .spec.replicas',
    ]);
    expect(twice(labelled('{mine: x}'), labelled('{}'))).toEqual(['field-deleted .metadata.labels.mine']);
  });

  it('cannot be put back beside an item of the same name', () => {
    const service = (port) =>
      `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: ${port}}]}}`;
    expect(findings(['server-side', 'me', service(80)], ['server-side', 'me', service(81)])).toMatchObject([
      { code: 'field-deleted', fixes: [] },
    ]);
  });

  it('is not one that the server filled in and takes away again', () => {
    const service = (type) =>
      `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: ${type}, ports: [{port: 80}]}}`;
    expect(twice(service('NodePort'), service('ClusterIP'))).toEqual([]);
  });

  it('is reported behind a conflict', () => {
    const found = findings(
      ['server-side', 'me', configMap({ a: 'x' })],
      ['server-side', 'you', configMap({ b: 'x' })],
      ['server-side', 'me', configMap({ b: 'y' })],
    );
    expect(brief(found)).toEqual(['conflict .data.b', 'field-deleted .data.a']);
  });
});

describe('a forcing tool', () => {
  it('says who loses the field, and what they will do', () => {
    const [{ message }] = findings(
      ['server-side', 'operator', configMap({ mode: 'slow' })],
      ['argocd-server-side', undefined, configMap({ mode: 'fast' })],
    );
    expect(message).toMatch(
      /^mode will change from slow to fast\. operator owns it.*The next apply by operator will be refused, or take it back by force\.$/,
    );
  });

  it('names the manual edits that its next reconcile undoes', () => {
    const file = configMap({ mode: 'slow' });
    const found = findings(
      ['flux', undefined, file],
      ['edit', 'kubectl-edit', configMap({ mode: 'fast', debug: 'all' })],
      ['flux', undefined, file],
    );
    expect(found).toMatchObject([
      {
        code: 'field-deleted',
        managers: ['kubectl-edit'],
        message: expect.stringContaining('kubectl-edit set it, and Flux undoes that at its next reconcile'),
      },
      {
        code: 'overwrite',
        managers: ['kubectl-edit'],
        message: expect.stringContaining('Flux undoes that edit at its next reconcile'),
      },
    ]);
  });
});

it('explains every code in the docs', () => {
  const headings = readFileSync('docs/findings.md', 'utf8').match(/(?<=^## ).*/gm);
  expect(headings).toEqual(codes);
});
