import type { HeadKindName } from '../core/tools/heads';
import { applicationReader } from './argocd/head';
import { helmReleaseReader, kustomizationReader } from './flux/head';
import type { HeadReader } from './head-reader';
import { releaseReader } from './helm/head';
import { applySetReader } from './kubectl/head';

/** The registry of the heads' I/O. Each tool in core/tools lists its kinds of head. */
export const headReaders: Record<HeadKindName, HeadReader> = {
  Application: applicationReader,
  Kustomization: kustomizationReader,
  HelmRelease: helmReleaseReader,
  Release: releaseReader,
  ApplySet: applySetReader,
};
