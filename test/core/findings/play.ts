import { parse } from 'yaml';
import { applyStrategicPatch } from '../../../server/src/core/apply/strategic-patch';
import { applyMergePatch } from '../../../server/src/core/apply/merge-patch';
import { update } from '../../../server/src/core/apply/update';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import { findingsOnObject } from '../../../server/src/core/findings/registry';
import { planApply } from '../../../server/src/core/tools/choose';
import { predict } from '../../../server/src/core/tools/predict';
import { noRecords } from '../../../server/src/core/tools/records';

const shapeOf = ({ apiVersion, kind }) => builtinShape(apiVersion, kind);

/** One apply on the model, with its findings. `more` overrides facts, and `amend` stands in for what only a server does. */
export function apply(applier: string, file: string | object, live = undefined, options = {}) {
  const { records = noRecords, amend = (result) => result, fieldManager, ...more } = options as Record<string, any>;
  const written = typeof file === 'string' ? parse(file) : file;
  const manifest = { ...written, metadata: { ...written.metadata, namespace: 'shop' } };
  const shape = more.shape ?? shapeOf(manifest);
  const plan = planApply({ manifest, live, shape, choice: { applier, fieldManager }, records });
  const predicted = predict(plan, live, shape);
  const outcome = { ...predicted, result: predicted.result && amend(structuredClone(predicted.result)) };
  const findings = findingsOnObject({ manifest, live, shape, plan, outcome, invocation: {}, history: [], ...more });
  return { plan, outcome, findings, result: outcome.result };
}

/** Somebody's patch of a live object. */
export function patched(live, manager: string, patch: object, shape = shapeOf(live)) {
  const next = shapeOf(live) ? applyStrategicPatch(live, patch, shape) : applyMergePatch(live, patch);
  return update({ live, next, shape, manager }).result;
}
