import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { builtinResources, builtinShape } from '../../server/src/core/fields/builtin';
import { ignoreRuleUnmatchedRemarks } from '../../server/src/core/findings/object/ignore-rule-unmatched';
import { rulesIn } from '../../server/src/core/tools/argocd/rules';

const evidence = {
  resources: builtinResources(),
  inventory: [
    { group: 'apps', kind: 'Deployment', namespace: 'shop', name: 'web' },
    { group: 'example.com', kind: 'Gadget', namespace: 'shop', name: 'one' },
  ],
  coming: [],
  shape: builtinShape('apps/v1', 'Deployment'),
  compileErrors: new Map(),
};

const said = (holder, more = {}) =>
  rulesIn(holder).flatMap((rule) =>
    ignoreRuleUnmatchedRemarks({
      ignoreRules: [{ rule, evidence: { ...evidence, deployed: rulesIn(holder), ...more } }],
    }).map(({ message }) => message),
  );
const expected = (words) => (words ? [expect.stringContaining(words)] : []);

describe('ignore-rule-unmatched', () => {
  it.for([
    ['', ''],
    ['group: null', 'Write group: apps'],
    ['group: null, kind: Gadget', 'Write group: example.com'],
    ['group: null, kind: Rollout', 'Name its group'],
    ['group: null, kind: "*"', ''],
    ['group: argoproj.io, kind: Rollout', ''],
    ['group: serving.knative.dev, kind: Service', ''],
    ['kind: StatefulSet, name: later', ''],
    ['group: apps/v1', 'a group has no version'],
    ['group: core, kind: Service', 'the core group has no name'],
    ['group: extensions', 'Deployment is not in the group extensions'],
    ['kind: deployments', 'spelled Deployment'],
    ['kind: null', 'names no kind'],
    ['name: "web-*"', 'not as a pattern'],
    ['name: wbe', 'manages only shop/web'],
    ['jsonPointers: null, jsonPointer: [/spec]', 'hides nothing'],
    ['jsonPointers: [spec.replicas]', 'begins with a slash'],
    ['jsonPointers: [/spec/replica]', 'spec has no field "replica"'],
    ['jsonPointers: [/metadata/annotations/a.io/b]', 'written ~1'],
    ['jsonPointers: [/metadata/annotations/a.io~1b, /spec/paused, /status/replicas, /metadata/uid]', ''],
    ['jsonPointers: ["/spec/template/spec/containers/*/image"]', 'takes only an index'],
    ['managedFieldsManagers: [not-here-yet]', ''],
    ['managedFieldsManagers: ["kubectl-*"]', 'compared exactly'],
  ])('in an Application, {%s} gives "%s"', ([change, words]) => {
    const rule = { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'], ...parse(`{${change}}`) };
    const holder = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: {},
      spec: { ignoreDifferences: [rule] },
    };
    expect(said(holder)).toEqual(expected(words));
  });

  it('leaves a name alone whose object may be on its way', () => {
    const rule = { group: 'apps', kind: 'Deployment', namespace: 'shop', name: 'next', jsonPointers: ['/spec'] };
    const holder = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: {},
      spec: { ignoreDifferences: [rule] },
    };
    const next = { group: 'apps', kind: 'Deployment', name: 'next' };
    expect(said(holder, { deployed: [] })).toEqual([]);
    expect(said(holder, { coming: [next] })).toEqual([]);
    expect(said(holder, { coming: [{ ...next, namespace: 'other' }] })).toEqual(expected('manages only'));
  });

  it.for([
    ['all', 'managedFieldsManagers: [a]', ''],
    ['_Service', 'managedFieldsManagers: [a]', ''],
    ['Service', 'managedFieldsManagers: [a, b]', 'Write _Service'],
    ['Deployment', 'jsonPointers: [/spec]', 'Write apps_Deployment'],
    ['apps_Deployment', 'jsonPointers: [', 'not valid YAML'],
  ])('in argocd-cm, %s with %s gives "%s"', ([suffix, text, words]) => {
    const data = { [`resource.customizations.ignoreDifferences.${suffix}`]: text };
    expect(said({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'argocd-cm' }, data })).toEqual(
      expected(words),
    );
  });
});
