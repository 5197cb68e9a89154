import { groupKindOf, type ObjectId } from '../object';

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
