export const clientSideManager = 'kubectl-client-side-apply';
export const serverSideManager = 'kubectl';
/** Holds the last-applied annotation after a migration, so that it is not pruned. */
export const annotationKeeper = 'kubectl-last-applied';

/** Whether a manager is a kubectl command that changes an object, as against one that creates it. */
export function isManualEdit(name: string): boolean {
  return /^kubectl-(?!(create|run|expose|autoscale|replace)$)/.test(name);
}
