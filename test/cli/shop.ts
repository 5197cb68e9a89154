import { cli, scratch } from '../support/cli';

/** A live ConfigMap, as kubectl dumps it. `owners` gives each manager's keys and their values. */
export function liveConfigMap(owners: Record<string, object>, name = 'settings') {
  const managedFields = Object.entries(owners).map(([manager, data]) => ({
    manager,
    operation: 'Apply',
    apiVersion: 'v1',
    fieldsType: 'FieldsV1',
    fieldsV1: { 'f:data': Object.fromEntries(Object.keys(data).map((key) => [`f:${key}`, {}])) },
  }));
  const metadata = { name, namespace: 'shop', uid: name, resourceVersion: '1', managedFields };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: Object.assign({}, ...Object.values(owners)) };
}

export const asGitops = ['--applier=kubectl-server-side', '--field-manager=gitops'];

/** A folder, and a snapshot in which gitops owns the key `currency` of ConfigMap shop/settings, and hotfix owns `mode`. */
export function shop(objects: object[] = [liveConfigMap({ gitops: { currency: 'EUR' }, hotfix: { mode: 'safe' } })]) {
  const place = scratch();
  const snapshot = scratch().write('dump.json', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));
  const run = (args: string[], options?) => cli(place, [...args, '--snapshot', snapshot, '-n', 'shop'], options);
  return {
    ...place,
    snapshot,
    run,
    check: (args: string[], options?) => run(['check', ...asGitops, ...args], options),
  };
}

/** "web.yaml:8:3 conflict" for each finding of a JSON report. */
export function placesIn(result: { json() }): string[] {
  return result.json().findings.map(({ file, line, column, code }) => `${file}:${line}:${column} ${code}`);
}
