import { ownersOf, sameWriter } from '../../fields/managers';
import { fieldPath, type Path, pathKey } from '../../fields/path';
import { dig, isMap, type Json, mapAt, omit } from '../../json';
import { annotationOf, type KubeObject, lastAppliedAnnotation } from '../../object';
import type { Fix } from '../fix';
import { kubectlWithInput } from './commands';
import type { ObjectFacts } from './facts';
import { othersWithin } from './fields';

export const replicasPointer = ['spec', 'replicas'];
export const replicasPath = fieldPath(...replicasPointer);
const temporaryManager = 'replicas-handover';

export function isReplicas(path: Path): boolean {
  return pathKey(path) === pathKey(replicasPath);
}

/** The hand-over that never lets the count drop, which depends on the applier and on who owns the count now. */
export function handOverFixes(facts: ObjectFacts): Fix[] {
  const { manifest, live, plan, autoscaler } = facts;
  if (!autoscaler) return [];
  const title = `Hand replicas over to ${autoscaler.name}`;
  const edits = dig(manifest, ...replicasPointer) === undefined ? [] : [{ remove: replicasPointer }];
  const count = dig(live, ...replicasPointer);
  const maySendIt = plan.previous.has(replicasPath) || plan.isPreviousGuessed;
  if (!live || count === undefined || !maySendIt) return [{ title: `${title}: drop the line`, edits }];

  const withCommand = (command: string, does: string): Fix[] => [
    {
      title: `${title}: ${edits.length > 0 ? 'drop the line and ' : ''}copy the command to run first`,
      edits,
      command,
      note: `Run it before you apply this file. ${does}`,
    },
  ];
  const serverSideFirst = (how: string): Fix[] => [
    {
      title: `${title}, step 1 of 2: use the live count`,
      edits: [{ set: replicasPointer, value: count }],
      note: `Dropping the line now would reset the count. ${how}; the second step is then offered here.`,
    },
  ];

  if (plan.mechanism === 'replace') return [];
  if (plan.wayToServerSide) return serverSideFirst(plan.wayToServerSide);
  if (plan.mechanism === 'client-side') {
    const record = lastApplied(live);
    if (!isMap(record)) return [];
    const withoutReplicas = { ...record, spec: omit(mapAt(record, 'spec'), 'replicas') };
    const command = kubectlWithInput(facts, withoutReplicas, 'apply', 'set-last-applied');
    return withCommand(
      command,
      'It takes replicas out of the last-applied record, so that the apply leaves the count alone.',
    );
  }

  const keepers = othersWithin(facts, live, replicasPath).filter(
    (other) => !plan.adopted.some((entry) => sameWriter(entry, other)),
  );
  if (keepers.length > 0) return [{ title: `${title}: drop the line`, edits }];
  // Any server-side kubectl apply would adopt the client-side fields, and a one-field apply would then delete the rest.
  const recordOwners = ownersOf(live, fieldPath('metadata', 'annotations', lastAppliedAnnotation));
  if (recordOwners.some(({ operation }) => operation === 'Update'))
    return serverSideFirst('Apply this file server-side once');

  const { apiVersion, kind, metadata } = manifest;
  const countOnly = { apiVersion, kind, metadata: { name: metadata.name ?? '' }, spec: { replicas: count } };
  const command = kubectlWithInput(facts, countOnly, 'apply', '--server-side', `--field-manager=${temporaryManager}`);
  return withCommand(command, `It has ${temporaryManager} hold the count until ${autoscaler.name} next scales.`);
}

function lastApplied(live: KubeObject): Json | undefined {
  try {
    return JSON.parse(annotationOf(live, lastAppliedAnnotation) ?? '') as Json;
  } catch {
    return undefined;
  }
}
