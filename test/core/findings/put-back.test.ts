import fc from 'fast-check';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { textEdits } from '../../../server/src/core/manifest/edit';
import { readManifests } from '../../../server/src/core/manifest/read';
import { applyTextEdits } from '../../../server/src/core/manifest/splices';
import { deployment } from '../../support/manifests';
import { apply, patched } from './play';

const some = (model, ...requiredKeys) => fc.record(model, { requiredKeys, noNullPrototype: true });
const inAnyOrder = (items, minLength = 1) => fc.shuffledSubarray(items, { minLength });
const named = (names: string[], more = {}) =>
  inAnyOrder(names).chain((chosen) =>
    fc.tuple(...chosen.map((name) => some({ name: fc.constant(name), ...more }, 'name', 'image'))),
  );
const constant = (value) => fc.constant(value);
const strings = some({ a: constant('1'), b: constant('2'), 'c.d/e': constant('3') });

const container = {
  image: constant('web:1'),
  args: inAnyOrder(['-v', '-q']),
  env: inAnyOrder(['A', 'B', 'C', 'D'].map((name) => ({ name, value: `$(A)${name}` }))),
  ports: inAnyOrder([80, 443, 8080].map((containerPort) => ({ containerPort }))),
  resources: some({ limits: some({ cpu: constant('500m'), memory: constant('1Gi') }) }),
  imagePullPolicy: constant('Always'),
};
const pod = some(
  {
    containers: named(['web', 'proxy', 'logs'], container),
    initContainers: named(['wait-for-db', 'migrate', 'warm'], container),
    volumes: inAnyOrder(['cache', 'tmp', 'run'].map((name) => ({ name, emptyDir: { medium: 'Memory' } }))),
    nodeSelector: strings,
    terminationGracePeriodSeconds: constant(5),
  },
  'containers',
);
const manifests = fc
  .tuple(pod, some({ labels: strings, finalizers: inAnyOrder(['a.io/x', 'a.io/y', 'a.io/z']) }))
  .map(([spec, metadata]) => ({
    ...{ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web', ...metadata } },
    spec: {
      replicas: 3,
      selector: { matchLabels: { app: 'web' } },
      template: { metadata: { labels: { app: 'web' } }, spec },
    },
  }));

const needed = 'apiVersion kind metadata spec name image containerPort selector template containers app'.split(' ');

/** Drops the parts for which `isDropped` says so, short of what would make the object invalid. */
function thinned(value, isDropped: () => boolean, key = '') {
  if (Array.isArray(value) && key !== 'args') {
    const kept = value.filter(() => !isDropped());
    return (kept.length > 0 || key !== 'containers' ? kept : value.slice(-1)).map((item) => thinned(item, isDropped));
  }
  if (typeof value !== 'object' || ['args', 'selector', 'nodeSelector'].includes(key) || value.app) return value;
  const kept = Object.entries(value).filter(([name, part]) => needed.includes(name) || part['app'] || !isDropped());
  return Object.fromEntries(kept.map(([name, part]) => [name, thinned(part, isDropped, name)]));
}

const styles = {
  block: (object) => stringify(object, { aliasDuplicateObjects: false }),
  unindented: (object) => stringify(object, { aliasDuplicateObjects: false, indentSeq: false }),
  flow: (object) => stringify(object, { aliasDuplicateObjects: false, collectionStyle: 'flow' }),
  json: (object) => JSON.stringify(object, undefined, 2),
};

const essenceOf = ({ metadata: { labels, finalizers }, spec }) => ({ labels, finalizers, spec });

const putBacksIn = ({ findings }) =>
  findings.flatMap(({ fixes = [] }) => fixes.filter(({ title }) => /^Put /.test(title)));

function withFix(text: string, { edits, title }): string {
  const file = readManifests(text);
  const changes = textEdits(file, file.manifests[0], edits);
  expect(changes, `${title}\n${text}`).toBeDefined();
  return applyTextEdits(text, changes);
}

it('leaves the live object as it is, list order included, in whichever order the fields are put back', () => {
  let insertions = 0;
  const appliers = fc.constantFrom('kubectl-server-side', 'kubectl-client-side', 'flux', 'argocd-client-side');
  const dice = fc.infiniteStream(fc.noBias(fc.nat(59)));
  const property = fc.property(
    manifests,
    appliers,
    fc.constantFrom(...Object.values(styles)),
    dice,
    (whole, applier, print, rolls) => {
      const roll = (): number => rolls.next().value;
      const injected = { name: whole.spec.template.spec.containers[0].name, env: [{ name: 'INJECTED', value: 'x' }] };
      const created = apply(applier, whole).result;
      const live =
        roll() < 20
          ? patched(created, 'operator', { spec: { template: { spec: { containers: [injected] } } } })
          : created;
      // A client-side apply of the whole file can reorder what another manager has added.
      const settled = apply(applier, whole, live).result;

      let text = print(thinned(whole, () => roll() < 10));
      const play = () => apply(applier, readManifests(text).manifests[0].object, settled);
      for (let fixes = putBacksIn(play()), round = 0; fixes.length > 0; fixes = putBacksIn(play())) {
        const fix = fixes[roll() % fixes.length];
        text = withFix(text, fix);
        if (fix.edits[0].isInsertion) insertions++;
        expect(round++, text).toBeLessThan(200);
      }
      expect(essenceOf(play().result), text).toEqual(essenceOf(settled));
    },
  );
  const numRuns = Number(process.env.KUBE_OWNERSHIP_TEST_PUT_BACKS ?? 30);
  fc.assert(property, { numRuns, seed: Number(process.env.KUBE_OWNERSHIP_TEST_SEED ?? 1), endOnFailure: true });
  expect(insertions).toBeGreaterThan(numRuns / 4);
}, 600_000);

it('puts an item above the comment of the one that follows it', () => {
  const file = (...lines: string[]) => deployment({ container: ['env:', ...lines].join('\n') });
  const [host, url] = ['  - name: DB_HOST\n    value: db', '  # Expands.\n  - name: URL\n    value: $(DB_HOST)'];
  const live = apply('flux', file(host, url)).result;
  const [fix] = putBacksIn(apply('flux', file(url), live));
  expect(fix.title).toBe('Put env DB_HOST back with its live value');
  expect(withFix(file(url), fix)).toBe(file(host, url));
});
