// Shows the examples on a throw-away control plane, which runs until Ctrl+C.
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { contextName } from '../test/support/control-plane';
import { examples, startExampleCluster } from './example-cluster';
import { openEditor, showExamples } from './tour.mjs';

const { plane, shop, kubectl } = await startExampleCluster();
const kubeconfig = shop.kubeconfig();
showExamples(['--kubeconfig', kubeconfig]);

// A profile of its own keeps the editor away from the user's kubeconfig.
const folder = path.join(shop.dir, 'shop');
cpSync(path.join(examples, 'shop'), folder, { recursive: true, filter: (file) => !file.endsWith('.vscode') });
shop.write(
  'profile/User/settings.json',
  JSON.stringify({ 'kubeOwnership.kubeconfig': kubeconfig, 'kubeOwnership.context': contextName }),
);
openEditor(folder, [`--user-data-dir=${path.join(shop.dir, 'profile')}`, '--disable-workspace-trust']);

console.log(`
The control plane runs until you press Ctrl+C. Change something, and watch the findings follow:

  ${kubectl} --kubeconfig ${kubeconfig} scale deployment api --replicas 6
`);
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
shop.driver.close();
await plane.stop();
