// Records examples/snapshot from a real control plane.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { examples, startExampleCluster } from './example-cluster';

const { plane, shop } = await startExampleCluster();
mkdirSync(path.join(examples, 'snapshot'), { recursive: true });
const dump = await shop.bash(
  'sleep 2; kubectl get deployments,replicasets,pods,configmap,hpa --field-selector metadata.name!=kube-root-ca.crt -o yaml --show-managed-fields',
);
writeFileSync(path.join(examples, 'snapshot/shop.yaml'), dump);
const reports = await shop.bash(
  'kubectl get configmap/reports cronjob/report pvc/report-archive -o yaml --show-managed-fields',
);
writeFileSync(path.join(examples, 'snapshot/reports.yaml'), reports);
shop.driver.close();
await plane.stop();
