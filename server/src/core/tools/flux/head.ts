import { listAt, stringAt } from '../../json';
import { labelOf } from '../../object';
import { declarationKindOf } from '../declarations';
import { type HeadKind, isMadeByController } from '../heads';
import { releaseHead } from '../helm/head';
import { helmReleaseLabels } from '../helm/marks';
import { fluxManager, fluxPrefix, kustomizationOf } from './marks';

export const kustomizationHead: HeadKind = {
  name: 'Kustomization',
  tool: 'flux',
  apiVersion: `${fluxPrefix}/v1`,
  form: 'declaration',
  markPrefixes: [`${fluxPrefix}/`],
  nextApply: 'at its next reconciliation',
  isHead: (object) => object.kind === 'Kustomization' && declarationKindOf(object) !== undefined,
  setNamedBy(live) {
    const kustomization = kustomizationOf(live);
    if (!kustomization) return undefined;
    const writers = listAt(live, 'metadata', 'managedFields').map((entry) => stringAt(entry, 'manager'));
    const isWrittenByOthers = writers.length > 0 && !writers.includes(fluxManager);
    return { ...kustomization, mayBeCopied: isMadeByController(live) || isWrittenByOthers };
  },
};

export const helmReleaseHead: HeadKind = {
  name: 'HelmRelease',
  tool: 'flux',
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  form: 'declaration',
  runs: 'Release',
  markPrefixes: [],
  nextApply: 'at its next upgrade',
  isHead: (object) => object.kind === 'HelmRelease' && declarationKindOf(object) !== undefined,
  setNamedBy(live) {
    const [name, namespace] = helmReleaseLabels.map((label) => labelOf(live, label));
    const release = name && namespace ? releaseHead.setNamedBy(live) : undefined;
    if (!name || !release) return undefined;
    return { name, namespace, mayBeCopied: release.mayBeCopied, through: { ...release, kind: 'Release' } };
  },
};

export function awaitedByFlux(finalizer: string): string | undefined {
  return finalizer === 'finalizers.fluxcd.io' ? 'Flux to clean up after it' : undefined;
}
