import { afterAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { fieldText } from '../../server/src/core/tools/argocd/covers';
import { ignoringPath } from '../../server/src/core/tools/argocd/new-rule';
import { withLiveValues } from '../../server/src/core/tools/argocd/respect';
import { rulesIn } from '../../server/src/core/tools/argocd/rules';
import { builtinShape } from '../../server/src/core/fields/builtin';
import { followPointer } from '../../server/src/core/fields/navigate';
import { freeShape } from '../../server/src/core/fields/shape';
import { coverageOf } from '../../server/src/tools/argocd/coverage';
import { Jq } from '../../server/src/tools/argocd/jq';

const closing = new AbortController();
const jq = new Jq(closing.signal);
afterAll(() => closing.abort());

const podShape = builtinShape('v1', 'Pod');
const pod = (spec, metadata = {}) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web', ...metadata }, spec });
const application = (...ignoreDifferences) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: 'shop' },
  spec: { ignoreDifferences },
});
const config = (data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'argocd-cm' }, data });

const owned = { manager: 'tuner', fieldsV1: { 'f:spec': { 'f:hostname': {}, 'f:subdomain': {} } } };
const containers = ['a', 'b', 'c'].map((name) => ({ name, image: `${name}:1`, args: ['x', 'y'] }));
const live = pod(
  { hostname: 'live', subdomain: 'live', containers },
  { labels: { 'a/b': '1' }, managedFields: [owned] },
);

async function covered(holder, manifest?) {
  const { covers } = await coverageOf(rulesIn(holder), { live, manifest, shape: podShape }, jq);
  return covers.map(
    ({ fields, problem }) => problem ?? fields.map(fieldText).join(' ').replaceAll('.spec.containers', ''),
  );
}

describe('what a rule covers', () => {
  it.for([
    ['jsonPointers: [/metadata/labels/a~1b, /metadata/labels/a/b, ""]', ['.metadata.labels.a/b', '', '']],
    ['jsonPointers: [/spec/containers/0, /spec/containers/1]', ['[name="a"]', '[name="c"]']],
    ['jsonPointers: [/spec/containers/-1/args/1, /spec/constructor]', ['[name="c"].args[1]', '']],
    ['jsonPointers: [/spec, /spec/hostname]', ['.spec', '.spec.hostname']],
    ['jqPathExpressions: [".spec.containers[1:][].image", .spec.nothing]', ['[name="b"].image [name="c"].image', '']],
    ['jqPathExpressions: [".spec.containers[:2]"]', ['[name="a"] [name="b"]']],
    ['jqPathExpressions: [".spec.volumes[]"]', [expect.stringContaining('Argo CD skips it: Cannot iterate')]],
    ['jqPathExpressions: [nope]', [expect.stringMatching(/does not compile.*nope\/0 is not defined$/)]],
    ['managedFieldsManagers: [tuner, tune]', ['.spec.hostname .spec.subdomain', '']],
  ])('%s', async ([matchers, expected]) => {
    expect(await covered(application({ kind: 'Pod', ...parse(matchers) }))).toEqual(expected);
  });

  it.for([
    [{ group: '*', kind: '*' }, true],
    [{ kind: '{Pod,Service}', name: 'web' }, true],
    [{ group: '?*', kind: 'Pod' }, false],
    [{ kind: 'pod' }, false],
    [{ kind: 'Pod', name: 'w*' }, false],
    [{ kind: 'Pod', namespace: 'other' }, false],
  ])('%j selects a Pod: %s', async ([selector, isSelected]) => {
    expect(await covered(application({ ...selector, jsonPointers: ['/spec'] }))).toHaveLength(Number(isSelected));
  });

  it("counts a manager's field only where the manifest has it too", async () => {
    const rule = application({ kind: 'Pod', managedFieldsManagers: ['tuner'] });
    expect(await covered(rule, pod({ hostname: 'git' }))).toEqual(['.spec.hostname']);
  });

  it("reads argocd-cm's keys, of which one replaces the older block's entry", async () => {
    const entry = (name) => `${name}:\n  ignoreDifferences: "jsonPointers: [/spec/subdomain]"\n`;
    const holder = config({
      'resource.customizations': entry('Pod') + entry('"*/P*"'),
      'resource.customizations.ignoreDifferences.Pod': 'jsonPointers: [/spec/hostname]\nmanagedFieldsManagers: [tuner]',
      'resource.customizations.ignoreDifferences._Pod': 'managedfieldsmanagers: [tuner]',
      'resource.customizations.ignoreDifferences.apps_Pod': 'jsonPointers: [/spec]',
      'resource.customizations.ignoreResourceUpdates.all': 'jsonPointers: [/spec]',
    });
    expect(await covered(holder)).toEqual([
      expect.stringContaining('does not look for managers'),
      '.spec.hostname .spec.subdomain',
      '.spec.hostname',
      '.spec.subdomain',
    ]);
  });

  it('is the very field that a new rule was written for', async () => {
    for (const pointer of [
      ['metadata', 'labels', 'a/b'],
      ['spec', 'containers', 1, 'image'],
    ]) {
      const { path } = followPointer(live, podShape, pointer);
      const { type, texts } = ignoringPath(live, podShape, path);
      const rules = rulesIn(application({ kind: 'Pod', [type]: texts }));
      expect((await coverageOf(rules, { live, shape: podShape }, jq)).covers[0].fields).toMatchObject([{ path }]);
    }
  });
});

describe('RespectIgnoreDifferences', () => {
  async function sent(matchers, spec, shape = podShape) {
    const rules = rulesIn(application({ kind: 'Pod', ...parse(matchers) }));
    const sides = await coverageOf(rules, { live, manifest: pod(spec), shape }, jq);
    return withLiveValues(sides.manifest, sides.live, shape).spec;
  }

  it('copies live values, also of fields that the manifest lacks, and drops those that only it has', async () => {
    const spec = { hostname: 'git', nodeName: 'git', priority: 1 };
    expect(await sent('jsonPointers: [/spec/hostname, /spec/subdomain, /spec/nodeName]', spec)).toEqual({
      hostname: 'live',
      subdomain: 'live',
      priority: 1,
    });
  });

  it("copies a manager's value only where it differs", async () => {
    expect(await sent('managedFieldsManagers: [tuner]', { hostname: 'git' })).toEqual({ hostname: 'live' });
  });

  it("merges a built-in list by key, and copies a custom resource's list whole", async () => {
    const matchers = `jqPathExpressions: ['.spec.containers[] | select(.name == "b").image']`;
    const spec = { containers: [{ name: 'b', image: 'b:2', tty: true }] };
    expect(await sent(matchers, spec)).toEqual({ containers: [{ name: 'b', image: 'b:1', tty: true }] });
    expect(await sent(matchers, spec, freeShape)).toEqual({ containers });
  });
});
