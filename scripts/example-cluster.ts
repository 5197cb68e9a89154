import path from 'node:path';
import { startControlPlane } from '../test/support/control-plane';
import { howToObtain, obtain, projectRoot } from '../test/support/programs';
import { createSandbox } from '../test/support/sandbox';

export const examples = path.join(projectRoot, 'examples');

/** A throw-away control plane on loopback that has been through examples/history.sh. */
export async function startExampleCluster() {
  const programs = obtain('kubernetes');
  if (!programs) {
    console.error(howToObtain('kubernetes'));
    process.exit(2);
  }
  const plane = await startControlPlane(programs);
  const shop = await createSandbox(plane, programs, 'shop');
  const env = { THROWAWAY_KUBECONFIG: shop.kubeconfig() };
  const { status, stderr } = await shop.run('bash', [path.join(examples, 'history.sh')], { env });
  if (status !== 0) throw new Error(stderr);
  return { plane, shop, kubectl: programs.kubectl };
}
