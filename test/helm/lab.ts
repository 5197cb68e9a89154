import path from 'node:path';
import { cli } from '../support/cli-in-process';
import { plane, programs } from '../support/cluster';
import { startServer } from '../support/lsp';
import { createSandbox } from '../support/sandbox';

const helpers = path.join(import.meta.dirname, '../scenarios/sets.sh');

/**
 * A Git repository with a chart in `web`: a Deployment, and a claim that `persistence.enabled` guards. The chart's name
 * is the sandbox's namespace, so that no other test's release is one of its releases.
 */
export async function chartLab(helm: 'helm' | 'helm3' = 'helm') {
  const box = await createSandbox(plane, { ...programs, helm: programs[helm] });
  const sh = (script: string) => box.bash(`NS=${box.namespace}; . ${helpers}\n${script}`);
  box.write('web/Chart.yaml', `apiVersion: v2\nname: ${box.namespace}\nversion: 1.0.0\n`);
  box.write('web/values.yaml', 'replicas: 1\ntag: "1"\npersistence:\n  enabled: true\n');
  await sh(`git init -q; mkdir web/templates
    templated_deployment web | annotated 'chart: {{ .Chart.Name }}' |
      sed '0,/^metadata:/s//metadata:\\n  labels: {helm.sh\\/chart: {{ .Chart.Name }}-1.0.0}/' >web/templates/web.yaml
    claim data | when .Values.persistence.enabled >web/templates/claim.yaml`);

  async function json(...args: string[]) {
    const run = await cli(box, [...args, '--format=json']);
    return { status: run.status, ...run.json() };
  }
  return {
    ...box,
    sh,
    /** The findings as "code file:line", beside the rest of the report. */
    async check(...args: string[]) {
      const report = await json('check', ...args);
      return { ...report, found: report.findings.map(({ code, file, line }) => `${code} ${file}:${line}`) };
    },
    /** Every action but `none`, by object. */
    async actions(...args: string[]) {
      const changes = (await json('diff', ...args)).objects.filter(({ action }) => action !== 'none');
      return Object.fromEntries(changes.map(({ object, action }) => [`${object.kind}/${object.name}`, action]));
    },
    json,
    asReader: `--kubeconfig=${box.kubeconfig('reader')}`,
    connect: (settings = {}) => startServer(box, { context: 'lab', hasOwnInterface: true, ...settings }),
    /** Puts a script in Helm's place that notes each run's arguments, and gives a way to read them. */
    async spyOnHelm() {
      const log = box.write('.git/helm.log', '');
      const bin = box.env.PATH.split(path.delimiter)[0];
      await box.bash(
        `rm ${bin}/helm; printf '#!/bin/sh\\necho "$*" >>${log}\\nexec ${programs[helm]} "$@"\\n' >${bin}/helm; chmod +x ${bin}/helm`,
      );
      return async () => (await box.bash(`cat ${log}`)).split('\n').filter((line) => line.startsWith('template'));
    },
  };
}
