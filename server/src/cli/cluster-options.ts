import { type Command, Option } from 'commander';
import { Engine, type Flags } from '../engine';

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

export async function withEngine<T>(flags: Flags, work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = new Engine({ roots: [process.cwd()], env: process.env, flags });
  try {
    return await work(engine);
  } finally {
    engine.close();
  }
}
