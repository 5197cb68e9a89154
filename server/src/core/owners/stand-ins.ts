import type { ObjectId } from '../object';
import type { Absence, Holdings } from '../sets/holdings';
import { headKey, type HeadName, type NamedSet } from '../tools/heads';
import { headKindNamed, headKinds } from '../tools/registry';
import type { OwnerNode } from './node';

// A stand-in is the head of a set that has no object to show: a Helm release, or a declaration out of sight.

export function standInFor(name: HeadName): OwnerNode {
  const { kind, namespace } = name;
  const { apiVersion } = headKindNamed(kind);
  const singular = kind.toLowerCase();
  return {
    ...{ apiVersion, kind, namespace, name: name.name, uid: headKey(name) },
    resource: { apiVersion, kind, plural: `${singular}s`, singular, shortNames: [], namespaced: true, verbs: [] },
    resourceVersion: '',
    references: [],
    finalizers: [],
    headKind: kind,
    isStandIn: true,
  };
}

/** The set that an id names, if it is of a kind that is never an object. */
export function recordedSetAt({ apiVersion, kind, namespace, name }: ObjectId): HeadName | undefined {
  const found = headKinds.find(
    (each) => each.form === 'records' && each.name === kind && each.apiVersion === apiVersion,
  );
  return found && { kind: found.name, namespace, name };
}

/** The kind that a word of a command line names, if that is never an object: `release`, `releases.helm.sh`, `helm`. */
export function recordedKindCalled(word: string): Pick<ObjectId, 'apiVersion' | 'kind'> | undefined {
  const found = headKinds.find(({ form, name, tool, apiVersion }) => {
    const nouns = [name.toLowerCase(), `${name.toLowerCase()}s`];
    const group = apiVersion.split('/')[0] ?? '';
    return form === 'records' && [tool, ...nouns, ...nouns.map((noun) => `${noun}.${group}`)].includes(word);
  });
  return found && { apiVersion: found.apiVersion, kind: found.name };
}

/** For a head that could not be found or read. It promises nothing. */
export function absentHoldings(named: Pick<NamedSet, keyof HeadName | 'through'>, absence: Absence): Holdings {
  const { kind, namespace, name, through } = named;
  const { tool, nextApply } = headKindNamed(kind);
  const spared = `what the ${kind} does with it is unknown: that is ${absence.text}`;
  return {
    id: { tool, namespace, name },
    names: [{ kind, namespace, name }, ...(through ? [through] : [])],
    listed: [],
    termsOf: () => ({ spared }),
    restores: nextApply,
    caveats: [`${kind}/${name} is ${absence.text}, so what goes with it is not known.`],
    facts: [],
    absence,
  };
}
