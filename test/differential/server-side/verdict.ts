import { FieldSet } from '../../../server/src/core/fields/field-set';
import { formatPath } from '../../../server/src/core/fields/path';
import { childShape, traitsOf } from '../../../server/src/core/fields/shape';
import { isEmpty, omit } from '../../../server/src/core/json';

/** How a write ended. A refusal by validation is `foretold`, or else `invalid`. A `rejection` is for the structure. */
export type Ending = 'success' | 'conflict' | 'rejection' | 'foretold' | 'invalid';

/**
 * The server's and the model's account of one write, in one form, so that they agree if they are equal.
 * @param answer To the write itself.
 * @param forced To the same write with force, which shows what conflicts hide.
 * @param isVeiled The server validates parts of this custom resource that it does not store, and validators do not see.
 */
export function accounts({ outcome, answer, forced = answer, live, shape, isVeiled = false }) {
  const conflicts = conflictsIn(answer);
  const modelConflicts = outcome.conflicts.map(describeConflict).sort();
  const isRefused = forced.status >= 300;
  const refusal = isRefused ? `${forced.status} ${forced.body.message}` : undefined;

  if (isRefused && outcome.rejections.length === 0 && isValidation(forced, shape, outcome.result, isVeiled)) {
    const ending: Ending = conflicts.length > 0 ? 'conflict' : 'invalid';
    return { ending, refusal, server: { conflicts }, model: { conflicts: modelConflicts } };
  }
  const ending: Ending = conflicts.length > 0 ? 'conflict' : isRefused ? 'rejection' : 'success';
  const stored = isRefused ? undefined : forced.body;
  return {
    ending,
    refusal,
    server: { conflicts, ...describeResult(stored && withoutInventions(stored, outcome.result, live)) },
    model: { conflicts: modelConflicts, ...describeResult(outcome.result) },
  };
}

/** A line for each leaf that only one side has. */
export function differences({ server, model }): string[] {
  const [ours, theirs] = [new Set(leaves(model)), new Set(leaves(server))];
  return [
    ...[...ours].filter((line) => !theirs.has(line)).map((line) => `model:  ${line}`),
    ...[...theirs].filter((line) => !ours.has(line)).map((line) => `server: ${line}`),
  ];
}

function leaves({ conflicts, isRejected = false, owners = [], object = undefined }): string[] {
  const within = (value, place: string) =>
    typeof value === 'object' && !isEmpty(value)
      ? Object.entries(value).flatMap(([key, inner]) => within(inner, `${place}/${key}`))
      : [`${place} = ${JSON.stringify(value)}`];
  return [...conflicts, ...(isRejected ? ['rejected'] : []), ...owners, ...(object ? within(object, '') : [])];
}

export function conflictsIn({ status, body }): string[] {
  const causes = status === 409 ? (body.details?.causes ?? []) : [];
  return causes.map(({ field, message }) => `${field}: ${message.replace(/ at \S+Z$/, '')}`).sort();
}

function describeConflict({ path, owner: { name, subresource, operation, apiVersion } }) {
  const through = subresource ? ` with subresource "${subresource}"` : '';
  return `${formatPath(path)}: conflict with "${name}"${through}${operation === 'Update' ? ` using ${apiVersion}` : ''}`;
}

/** Whether a refusal is only about values and combinations. Anything that the schema states is the model's job. */
function isValidation({ status, body }, shape, predicted, isVeiled) {
  if (status !== 422) return status === 500 && body.message.startsWith('duplicate nodePort');
  return (body.details?.causes ?? []).every(({ reason, field = '' }) => {
    const steps = field.split(/[.[\]]+/).filter(Boolean);
    if (traitsOf(shape).custom) return isVeiled || steps.includes('metadata');
    const parent = steps.slice(0, -1).reduce(childShape, shape);
    const holder = steps.slice(0, -1).reduce((value, step) => value?.[step], predicted);
    const isMissing = holder !== undefined && !holder[steps.at(-1)];
    return !(reason === 'FieldValueRequired' && parent.required?.includes(steps.at(-1)) && isMissing);
  });
}

function describeResult(object) {
  if (!object) return { isRejected: true };
  const owners = (object.metadata.managedFields ?? []).flatMap((entry) => {
    const writer = [entry.manager, entry.operation, entry.apiVersion, entry.subresource].filter(Boolean).join(' ');
    return FieldSet.fromFieldsV1(entry.fieldsV1)
      .paths()
      .map((path) => `${writer}: ${formatPath(path)}`);
  });
  const metadata = omit(object.metadata, 'managedFields', 'resourceVersion', 'generation');
  return { object: { ...object, metadata }, owners: owners.sort() };
}

/** Takes out of the server's result what it made up for this write, and what the model therefore leaves out. */
function withoutInventions(stored, predicted, live) {
  const object = structuredClone(stored);
  const { kind, metadata, spec } = object;
  const forget = (map, known, ...keys: string[]) => keys.forEach((key) => known?.[key] ?? delete map?.[key]);

  if (!live) {
    forget(metadata, predicted?.metadata, 'uid', 'creationTimestamp', 'namespace');
    forget(object, predicted, 'status');
  }
  if (kind === 'Service') {
    const wasAllocated = live && live.spec.type !== 'ExternalName';
    if (!wasAllocated) forget(spec, predicted?.spec, 'clusterIP', 'clusterIPs', 'ipFamilies');
    if (spec.healthCheckNodePort !== live?.spec.healthCheckNodePort)
      forget(spec, predicted?.spec, 'healthCheckNodePort');
    const held = (port) => live?.spec.ports?.some(({ nodePort }) => nodePort === port.nodePort);
    spec.ports?.forEach((port, i) => held(port) || forget(port, predicted?.spec.ports?.[i], 'nodePort'));
  }
  if (kind === 'Job' && !live && !spec.manualSelector) {
    delete spec.selector;
    for (const owner of [metadata, spec.template.metadata]) {
      for (const key of Object.keys(owner.labels ?? {}))
        if (/(controller-uid|job-name)$/.test(key)) delete owner.labels[key];
      if (Object.keys(owner.labels ?? {}).length === 0) delete owner.labels;
    }
  }
  return object;
}
