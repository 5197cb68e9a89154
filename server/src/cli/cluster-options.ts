import { type Command, Option } from 'commander';
import { Connections } from '../engine/connections';
import type { Engine } from '../engine/engine';

export interface ClusterFlags<Format extends string = 'text' | 'json'> {
  kubeconfig?: string;
  context?: string;
  namespace?: string;
  snapshot?: string;
  format: Format;
}

/** The flags that every command but `lsp` takes. */
export function withClusterFlags(command: Command, formats: readonly string[] = ['text', 'json']): Command {
  return command
    .option('--kubeconfig <file>', 'the kubeconfig to use, in place of KUBECONFIG or ~/.kube/config')
    .option('--context <name>', 'the context to use, in place of the current one')
    .option('-n, --namespace <name>', "the namespace, in place of the context's")
    .option('--snapshot <path>', 'read `kubectl get --show-managed-fields` output in place of a cluster')
    .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default('text'));
}

export async function withConnections<T>(
  { kubeconfig }: ClusterFlags<string>,
  work: (connections: Connections) => Promise<T>,
): Promise<T> {
  const connections = new Connections({ kubeconfig, env: process.env });
  try {
    return await work(connections);
  } finally {
    connections.close();
  }
}

/** Running a command is the consent to use the context that it names, or else the current one. */
export function withEngine<T>(flags: ClusterFlags<string>, work: (engine: Engine) => Promise<T>): Promise<T> {
  return withConnections(flags, async (connections) => work(await openEngine(connections, flags)));
}

export function openEngine(connections: Connections, { snapshot, context }: ClusterFlags<string>): Promise<Engine> {
  return snapshot ? connections.snapshot(snapshot) : connections.engine(context);
}
