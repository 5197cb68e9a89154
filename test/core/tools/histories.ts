import { update } from '../../../server/src/core/apply/update';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { planApply } from '../../../server/src/core/tools/choose';
import { predict } from '../../../server/src/core/tools/predict';
import { noRecords } from '../../../server/src/core/tools/records';

export const shape = builtinShape('v1', 'ConfigMap');
export const settings = (data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'settings', namespace: 'shop', ...metadata },
  data,
});
export const annotated = (manifest, annotations) => ({ ...manifest, metadata: { ...manifest.metadata, annotations } });
export const five = { a: '1', b: '1', c: '1', d: '1', e: '1' };

export const release = {
  annotations: { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': 'shop' },
};
export const tracking = { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:/ConfigMap:shop/settings' } };
export const fluxLabels = {
  labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps', 'kustomize.toolkit.fluxcd.io/namespace': 'flux-system' },
};
const marks = { helm: release, argocd: tracking, flux: fluxLabels };

export const plan = (manifest, live, choice = {}, records = noRecords) =>
  planApply({ manifest, live, shape, choice: { applier: 'auto', ...choice }, records });
export const outcome = (manifest, live, choice, records) => predict(plan(manifest, live, choice, records), live, shape);

// A history is a list of steps, each from the live object to the next, a minute apart.
export const by =
  (applier, data = five, fieldManager = undefined) =>
  (live) =>
    outcome(settings(data, marks[applier.split('-')[0]]), live, { applier, fieldManager, forceConflicts: true }).result;
export const hotfix = (data, manager = 'hotfix') => by('server-side', data, manager);
export const edit =
  (data, manager = 'kubectl-edit') =>
  (live) =>
    update({ live, next: { ...(live ?? settings()), data: { ...live?.data, ...data } }, shape, manager }).result;
export const liveAfter = (...steps) =>
  steps.reduce((live, step, minute) => {
    const { metadata, ...rest } = step(live);
    const managedFields = metadata.managedFields.map((entry) => ({ time: `2026-01-01T00:0${minute}:00Z`, ...entry }));
    return { ...rest, metadata: { ...metadata, managedFields } };
  }, undefined);
