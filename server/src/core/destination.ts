import { shellCommand } from './text/escape';

/** The cluster that a command for the user must reach. A snapshot does not tell which one that is. */
export interface Destination {
  context?: string;
  /** Set where it is not the one that kubectl finds by itself. */
  kubeconfig?: string;
}

/** Flags for a shell. Without a context, the command refuses to run rather than write to whichever one is current. */
export function destinationFlags({ context, kubeconfig }: Destination, contextFlag = '--context'): string {
  if (context === undefined) return `${contextFlag}="\${CONTEXT:?}"`;
  return shellCommand(...(kubeconfig ? [`--kubeconfig=${kubeconfig}`] : []), `${contextFlag}=${context}`);
}
