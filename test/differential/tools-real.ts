import { lastAppliedAnnotation } from '../../server/src/core/object';

// Each tool applies a list of manifests for real, and gives what it printed about any refusal.

const stream = (manifests) => manifests.map((manifest) => `---\n${JSON.stringify(manifest, null, 1)}\n`).join('');

export async function kubectl(box, manifests, { applier, fieldManager, forceConflicts }) {
  const flags = [
    applier === 'kubectl-server-side' && '--server-side',
    fieldManager && `--field-manager=${fieldManager}`,
    forceConflicts && '--force-conflicts',
  ];
  return (await box.run('kubectl', ['apply', '-f', '-', ...flags.filter(Boolean)], { input: stream(manifests) }))
    .stderr;
}

export async function helm(box, manifests, { applier, forceConflicts }) {
  box.write('chart/Chart.yaml', 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
  box.write('chart/templates/all.yaml', stream(manifests));
  const flags = [`--server-side=${applier === 'helm-server-side'}`, ...(forceConflicts ? ['--force-conflicts'] : [])];
  return (await box.run('helm', ['upgrade', '--install', 'shop', 'chart', ...flags])).stderr;
}

/** kustomize-controller: a forced dry run, one JSON Patch that cleans up, and a forced apply. */
export async function flux(box, manifests) {
  const manager = 'kustomize-controller';
  const isTaken = ({ manager: name, operation }) =>
    name.startsWith('kubectl') || (operation === 'Update' && [manager, 'before-first-apply'].includes(name));

  async function reconcile({ stringData, ...manifest }) {
    const labels = {
      'kustomize.toolkit.fluxcd.io/name': 'shop',
      'kustomize.toolkit.fluxcd.io/namespace': box.namespace,
    };
    // Built-in kinds pass through their Go types, which lose nulls and optional zeros, and give a port a target.
    const isCustom = manifest.apiVersion.includes('.');
    const typed = JSON.parse(JSON.stringify(manifest), (_, value) => (isCustom ? value : (value ?? undefined)));
    if (manifest.kind === 'Deployment') for (const key of ['paused', 'minReadySeconds']) typed.spec[key] ||= undefined;
    if (manifest.kind === 'Service') for (const port of typed.spec.ports ?? []) port.targetPort ??= 0;
    const sent = marked(typed, 'labels', labels);
    for (const [key, value] of Object.entries(stringData ?? {}))
      sent.data = { ...sent.data, [key]: Buffer.from(value).toString('base64') };
    const url = `${await box.urlOf(sent)}?fieldManager=${manager}&force=true`;
    await box.driver.must('PATCH', `${url}&dryRun=All`, sent, 'application/apply-patch+yaml');

    const live = await box.get(sent);
    const path = `/metadata/annotations/${lastAppliedAnnotation.replace('/', '~1')}`;
    const removal = live?.metadata.annotations?.[lastAppliedAnnotation] ? [{ op: 'remove', path }] : [];
    const merges = sent.metadata.annotations?.['kustomize.toolkit.fluxcd.io/ssa']?.toLowerCase() === 'merge';
    if (!merges) await patch(box, sent, [...removal, ...handOver(live, isTaken, manager)], manager);
    await box.driver.must('PATCH', url, sent, 'application/apply-patch+yaml');
  }
  const results = await Promise.allSettled(manifests.map(reconcile));
  return results.map(({ reason }) => reason?.message ?? '').join('');
}

export function applyForReal(box, manifests, choice) {
  return { kubectl, helm, flux }[choice.applier.split('-')[0]](box, manifests, choice);
}

function marked(manifest, section, marks) {
  return { ...manifest, metadata: { ...manifest.metadata, [section]: { ...manifest.metadata[section], ...marks } } };
}

/** The JSON Patch that folds some entries of managedFields into a manager's Apply entry. */
function handOver(live, isTaken, manager) {
  const entries = live?.metadata.managedFields ?? [];
  const taken = entries.filter((entry) => !entry.subresource && isTaken(entry));
  if (taken.length === 0) return [];
  const joined = [...entries.filter((entry) => entry.manager === manager && entry.operation === 'Apply'), ...taken];
  const heir = {
    ...joined[0],
    manager,
    operation: 'Apply',
    fieldsV1: joined.map((entry) => entry.fieldsV1).reduce(union),
  };
  return [
    {
      op: 'replace',
      path: '/metadata/managedFields',
      value: [...entries.filter((entry) => !joined.includes(entry)), heir],
    },
  ];
}

function union(a, b) {
  if (!a || !b) return a ?? b;
  const keys = Object.keys({ ...a, ...b });
  const both = Object.fromEntries(keys.map((key) => [key, union(a[key], b[key])]));
  const hasLeaf = Object.keys(a).length === 0 || Object.keys(b).length === 0;
  return hasLeaf && keys.length > 0 ? { '.': {}, ...both } : both;
}

async function patch(box, object, operations, manager) {
  if (operations.length === 0) return;
  const url = `${await box.urlOf(object)}?fieldManager=${manager}`;
  await box.driver.must('PATCH', url, operations, 'application/json-patch+json');
}
