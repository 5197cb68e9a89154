import { shapeFromCrd } from '../fields/crd';
import type { Shape } from '../fields/shape';
import { entryOf } from '../maps';
import { groupKindOf, type KubeObject, type ObjectId } from '../object';

/** The kinds of object from which a controller renders a set. */
export const declarationKinds = {
  Kustomization: 'Kustomization.kustomize.toolkit.fluxcd.io',
  HelmRelease: 'HelmRelease.helm.toolkit.fluxcd.io',
  Application: 'Application.argoproj.io',
} as const;

export type DeclarationKind = keyof typeof declarationKinds;

export function declarationKindOf(id: Pick<ObjectId, 'apiVersion' | 'kind'>): DeclarationKind | undefined {
  const isDeclaration = Object.values<string>(declarationKinds).includes(groupKindOf(id));
  return isDeclaration ? (id.kind as DeclarationKind) : undefined;
}

/** As a sentence names it: "the Kustomization flux-system/apps". */
export function declarationTitle({ kind, namespace, name }: ObjectId): string {
  return `the ${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

const standIns = new Map<string, Shape | undefined>();

/** For a snapshot without the CRD. The lists in a declaration's spec are atomic, so no schema is needed to merge it. */
export function standInShapeOf(live: KubeObject | undefined): Shape | undefined {
  if (!live?.metadata.managedFields || !declarationKindOf(live)) return undefined;
  const [group = '', name = ''] = live.apiVersion.split('/');
  const spec = { group, names: { kind: live.kind }, versions: [{ name }] };
  const crd = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', metadata: {}, spec };
  return entryOf(standIns, `${live.apiVersion} ${live.kind}`, () => shapeFromCrd(crd, name));
}
