import { hasKnownDefaults } from '../../apply/defaults';
import { traitsOf } from '../../fields/shape';
import { isMap, listAt, stringAt } from '../../json';
import { groupKindOf, lastAppliedAnnotation } from '../../object';
import { atMostCharacters, dnsLabel, dnsSubdomain, labels, qualifiedName, text } from './formats';
import { all, breach, fields, keys, onCreate, onlyIn, type Rule } from './rule';

const mostAnnotationBytes = 262_144;

const pathSegment = text(/^(?!\.\.?$)[^/%]*$/, Infinity, 'may not hold "/" or "%"');
const startsWithLetter = text(/^\D/, Infinity, 'must start with a letter');

/** Any other kind that we know takes a DNS subdomain. */
const namesByKind = new Map<string, Rule>([
  ['Namespace', dnsLabel],
  ['Service', all(dnsLabel, onlyIn({ until: 34 }, startsWithLetter))],
  ['StatefulSet.apps', onlyIn({ since: 30 }, dnsLabel)],
  ['CronJob.batch', all(dnsSubdomain, atMostCharacters(52))],
  ['PodDisruptionBudget.policy', pathSegment],
  ['CSIDriver.storage.k8s.io', pathSegment],
  ...['Role', 'ClusterRole', 'RoleBinding', 'ClusterRoleBinding'].map((kind): [string, Rule] => [
    `${kind}.rbac.authorization.k8s.io`,
    pathSegment,
  ]),
]);

const name: Rule = (value, write) => {
  const { object, shape } = write;
  const isKnown = traitsOf(shape).custom || hasKnownDefaults(object);
  return isKnown && value !== '' ? (namesByKind.get(groupKindOf(object)) ?? dnsSubdomain)(value, write) : [];
};

const annotationsFit: Rule = (annotations) => {
  const sizes = Object.entries(isMap(annotations) ? annotations : {}).map(([key, value]) => ({
    key,
    bytes: Buffer.byteLength(key) + Buffer.byteLength(stringAt(value) ?? ''),
  }));
  const total = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= mostAnnotationBytes) return [];
  const { key: largest } = sizes.reduce((a, b) => (b.bytes > a.bytes ? b : a));
  const excess = `would take ${total} bytes, and may take ${mostAnnotationBytes}`;
  const why = 'A client-side apply copies the whole object into an annotation, so apply this one server-side';
  return [breach([], largest === lastAppliedAnnotation ? `${excess}. ${why}` : excess)];
};

const annotationKey: Rule = (key, write) => qualifiedName(stringAt(key)?.toLowerCase() ?? '', write);

/** What holds for a pod template's metadata too. */
export const labelsAndAnnotations: Rule = fields({ labels, annotations: all(keys(annotationKey), annotationsFit) });

const noNewFinalizer: Rule = (finalizer, { live }) =>
  live?.metadata.deletionTimestamp && !listAt(live, 'metadata', 'finalizers').includes(finalizer)
    ? [breach([], 'cannot be added to an object that is being deleted')]
    : [];

const ownerReference: Rule = (reference) =>
  ['apiVersion', 'kind', 'name', 'uid']
    .filter((field) => !stringAt(reference, field))
    .map((field) => breach([field], 'is required'));

export const objectMetadata: Rule = all(
  labelsAndAnnotations,
  fields({
    name: onCreate(name),
    'finalizers.*': all(qualifiedName, noNewFinalizer),
    'ownerReferences.*': ownerReference,
  }),
);
