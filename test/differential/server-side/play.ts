import { randomUUID } from 'node:crypto';
import { currentManagers } from '../../../server/src/core/apply/ownership';
import { applyServerSide } from '../../../server/src/core/apply/server-side';
import { update } from '../../../server/src/core/apply/update';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { shapeFromCrd } from '../../../server/src/core/fields/crd';
import { fieldPath } from '../../../server/src/core/fields/path';
import { omit } from '../../../server/src/core/json';
import { lastAppliedAnnotation } from '../../../server/src/core/object';
import { validated } from '../../../server/src/core/validate';
import { losesParts, validateCustom } from '../published/support';
import { type Bench, builtinRules } from './bench';
import { edited, partOf } from './histories';
import { accounts, conflictsIn, differences, type Ending } from './verdict';

/** Writes to one object on the real server, and fails unless the model predicts each write from the object before it. */
export function witness(bench: Bench, shapesOf: (object) => Promise<unknown[]>, onEnding = (_: Ending) => {}) {
  const state = { live: undefined };

  async function liveAs(object) {
    if (state.live && state.live.apiVersion !== object.apiVersion)
      state.live = await bench.driver.must('GET', bench.urlOf(object));
    return state.live;
  }

  async function judge(request, predict, answer, forced = answer) {
    const { live } = request;
    if (answer.status < 300) state.live = answer.body;
    let outcome;
    for (const shape of await shapesOf(request.sent ?? request.next)) {
      const merged = predict({ ...frozen(request), shape });
      outcome = validated(merged, { live, shape, sent: request.sent ?? request.next }, [builtinRules, validateCustom]);
      const isVeiled = request.sent !== undefined && losesParts(request.sent, shape);
      const { server, model, refusal, ending } = accounts({ outcome, answer, forced, live, shape, isVeiled });
      const lines = [...differences({ server, model }), ...outcome.doubts.map(({ message }) => `model:  ${message}`)];
      // The one limit that these histories can reach. The model reports it, and docs/model.md lists it.
      const isBeyondModel = outcome.doubts.some(({ message }) => message.includes('hides its internalTrafficPolicy'));
      if (lines.length > 0 && !isBeyondModel) {
        const details = JSON.stringify({ refusal, rejections: outcome.rejections, ...request });
        throw new Error(['The model and the server disagree.', ...lines, details].join('\n'));
      }
      outcome = { ...outcome, ending: ending === 'rejection' && merged.result ? 'foretold' : ending };
    }
    onEnding(outcome.ending);
    return outcome;
  }

  return {
    state,
    liveAs,

    async apply(manager: string, sent, force = false) {
      const live = await liveAs(sent);
      const answer = await bench.apply(sent, { manager, force });
      const isBlocked = conflictsIn(answer).length > 0;
      const forced = isBlocked ? await bench.apply(sent, { manager, force: true, dryRun: true }) : answer;
      return judge({ live, sent, manager, force }, applyServerSide, answer, forced);
    },

    async update(manager: string, next) {
      const live = await liveAs(next);
      const query = `?fieldManager=${manager}&fieldValidation=Strict`;
      const [method, url] = live ? ['PUT', bench.urlOf(next)] : ['POST', bench.collectionOf(next)];
      const resourceVersion = live?.metadata.resourceVersion;
      const body = { ...next, metadata: { resourceVersion, ...next.metadata } };
      return judge({ live, next, manager }, update, await bench.write(method, url + query, body));
    },

    /** To the model, a scale is an update of `replicas` by a manager whose entry names the subresource. */
    async scale(replicas: number) {
      const { live } = state;
      const url = `${bench.urlOf(live)}/scale?fieldManager=autoscaler`;
      const answer = await bench.driver.send('PATCH', url, { spec: { replicas } }, 'application/merge-patch+json');
      const next = { ...live, spec: { ...live.spec, replicas } };
      const throughScale = (request) => {
        const outcome = update(request);
        // A scale records its manager only if someone owned `replicas` before, and never a scale to zero.
        const wasOwned = currentManagers(live, request.shape).some(({ fields }) =>
          fields.has(fieldPath('spec', 'replicas')),
        );
        const isRecorded = wasOwned && (replicas > 0 || live.spec.replicas === 0);
        const { metadata } = outcome.result;
        const managedFields = metadata.managedFields?.flatMap((entry) =>
          entry.manager !== 'autoscaler' ? [entry] : isRecorded ? [{ ...entry, subresource: 'scale' }] : [],
        );
        return { ...outcome, result: { ...outcome.result, metadata: { ...metadata, managedFields } } };
      };
      const after = answer.status < 300 ? await bench.driver.send('GET', bench.urlOf(live)) : answer;
      return judge({ live, next, manager: 'autoscaler' }, throughScale, after);
    },
  };
}

/** A kind's shape from the server's OpenAPI, and as a snapshot would give it. */
export const bothShapes = (bench: Bench, crd?) => async (object) => [
  await bench.shapeOf(object),
  crd ? shapeFromCrd(crd, object.apiVersion.split('/')[1]) : builtinShape(object.apiVersion, object.kind),
];

export async function play(bench: Bench, { kind, crd }, steps, onEnding: (ending: Ending) => void) {
  const name = `h-${randomUUID().slice(0, 18)}`;
  const { state, liveAs, ...write } = witness(bench, bothShapes(bench, crd), onEnding);
  const lastApplied = new Map();

  async function apply({ manager, force = false }, sent) {
    const { ending } = await write.apply(manager, sent, force);
    if (ending === 'success') lastApplied.set(manager, sent);
  }

  async function take(step) {
    const given = step.manifest && { ...step.manifest, kind, metadata: { ...step.manifest.metadata, name } };
    const manifest = given && JSON.parse(JSON.stringify(given));
    if (step.op === 'apply' || (manifest && !state.live && step.op !== 'replace'))
      return apply(step, edited(manifest, step.op === 'apply' ? step.edits : [], manifest));
    if (step.op === 'apply-part') return apply(step, partOf(manifest, step.at));
    if (step.op === 'apply-again')
      return apply(step, edited(lastApplied.get(step.manager) ?? manifest, step.edits, manifest));
    if (step.op === 'replace') {
      const next = edited(manifest, step.edits, manifest);
      const annotations = { [lastAppliedAnnotation]: JSON.stringify(next) };
      if (step.asClientSide) lastApplied.set('kubectl', structuredClone(next));
      if (step.asClientSide) next.metadata.annotations = { ...manifest.metadata.annotations, ...annotations };
      return write.update(step.manager, next);
    }
    if (!state.live) return;
    if (step.op === 'update') return write.update(step.manager, edited(await liveAs(manifest), step.edits, manifest));
    if (step.op === 'scale') return write.scale(step.replicas);

    const { live } = state;
    if (step.op === 'forget')
      return write.update('editor', { ...live, metadata: { ...live.metadata, managedFields: [{}] } });
    if (step.op === 'paste') {
      const stale = [{}, { resourceVersion: '1' }, { uid: 'another' }][step.keep] ?? {};
      const metadata = { ...omit(live.metadata, step.keep === 0 ? '' : 'managedFields'), ...stale };
      return apply(step, { ...live, metadata });
    }
    const url = `${bench.urlOf(live)}/status?fieldManager=controller`;
    state.live = await bench.driver.must('PATCH', url, { status: step.status }, 'application/merge-patch+json');
  }

  try {
    for (const step of steps) await take(step);
  } finally {
    // A Service holds node ports that the next history may ask for.
    if (kind === 'Service' && state.live) {
      const url = bench.urlOf(state.live);
      await bench.driver.must('PATCH', url, { metadata: { finalizers: null } }, 'application/merge-patch+json');
      await bench.driver.must('DELETE', url);
    }
  }
}

function frozen(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value))
    Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}
