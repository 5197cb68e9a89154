import { parse } from 'yaml';
import { applyStrategicPatch } from '../../../server/src/core/apply/strategic-patch';
import { applyMergePatch } from '../../../server/src/core/apply/merge-patch';
import { update } from '../../../server/src/core/apply/update';
import { builtinShape } from '../../../server/src/core/fields/builtin';
import type { ObjectFacts } from '../../../server/src/core/findings/object/facts';
import type { KubeObject } from '../../../server/src/core/object';
import { findingsOnObject } from '../../../server/src/core/findings/registry';
import { planApply } from '../../../server/src/core/tools/choose';
import { predict } from '../../../server/src/core/tools/predict';
import { noRecords, type ToolRecords } from '../../../server/src/core/tools/records';

const shapeOf = ({ apiVersion, kind }) => builtinShape(apiVersion, kind);

interface Options extends Partial<ObjectFacts> {
  records?: ToolRecords;
  amend?: (result) => KubeObject;
}

/** One apply on the model, with its findings. The options override facts, and `amend` stands in for what only a server does. */
export function apply(applier: string, file: string | object, live = undefined, options: Options = {}) {
  const { records = noRecords, amend = (result) => result, ...more } = options;
  const written = typeof file === 'string' ? parse(file) : file;
  const manifest = { ...written, metadata: { ...written.metadata, namespace: 'shop' } };
  const shape = more.shape ?? shapeOf(manifest);
  const plan = planApply({ manifest, live, shape, choice: { applier }, records });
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
