import { chmodSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import { parseAllDocuments } from 'yaml';
import { cliPath } from '../support/cli';
import { checkout, startGitOpsPlane } from '../support/gitops';
import type { Programs } from '../support/programs';
import { workloads } from './editing';
import { faster, median, medianTimes, ms, type Result, spawnServer } from './measure';

const [sets, objectsInEach] = [100, 10];
const reportPeak = `process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;

export async function benchFlux(programs: Programs): Promise<Result[]> {
  const plane = await startGitOpsPlane(programs);
  try {
    const small = await deployed(await checkout(plane, programs), sets / 10);
    const tenth = await checking(small, sets / 10);
    const large = await deployed(await checkout(plane, programs), sets);
    const whole = await checking(large, sets);
    const byModel = await checking(large, sets, '--no-dry-run');
    const [reference] = await medianTimes(3, [
      () =>
        large.bash(
          `for app in apps/*; do flux diff kustomization "\${app#*/}" -n ${large.namespace} --path "$app" --progress-bar=false; done`,
        ),
    ]);
    const growth = {
      work: `With dry runs, beside a tenth of that repository: time, and peak memory`,
      ours: `${ms(whole.time)}, ${whole.megabytes.toFixed(0)} MB`,
      reference: `${ms(tenth.time)}, ${tenth.megabytes.toFixed(0)} MB`,
      goal: 'at most 10× each',
      met: whole.time <= 10 * tenth.time && whole.megabytes <= 10 * tenth.megabytes,
    };
    const work = `\`check .\` of ${sets} Flux Kustomizations, 1,000 objects`;
    return [
      faster(work, whole.time, reference, 3),
      faster('The same without dry runs', byModel.time, reference, 3),
      growth,
      await opening(large),
      await reviewing(large, whole.time),
    ];
  } finally {
    await plane.stop();
  }
}

/** A root that declares the others, each with a prefix and a variable. The driver writes what `flux build` gives. */
async function deployed(box, count: number) {
  const names = Array.from({ length: count }, (_, index) => `app${index}`);
  for (const name of names) {
    box.write(
      `apps/${name}/web.yaml`,
      workloads(objectsInEach)
        .replaceAll('256Mi', '${MEMORY}')
        .replaceAll(/replicas: \d+/g, 'replicas: 0'),
    );
    box.write(`apps/${name}/kustomization.yaml`, 'resources: [web.yaml]\n');
  }
  await box.step(`for name in ${names.join(' ')}; do
      kustomization $name apps/$name "namePrefix: $name-" 'postBuild: {substitute: {MEMORY: 256Mi}}' | put root/$name.yaml
    done
    flux_deploy root root; commit`);

  const sync = async (name: string) => {
    const built = await box.bash(`flux build kustomization ${name} -n ${box.namespace} --path apps/${name}`);
    const objects = parseAllDocuments(built).flatMap((document) => document.toJS() ?? []);
    for (const object of objects) {
      const url = `/apis/apps/v1/namespaces/${box.namespace}/deployments/${object.metadata.name}`;
      await box.driver.must(
        'PATCH',
        `${url}?fieldManager=kustomize-controller`,
        object,
        'application/apply-patch+yaml',
      );
    }
    const entries = objects.map(({ metadata }) => ({
      id: `${box.namespace}_${metadata.name}_apps_Deployment`,
      v: 'v1',
    }));
    const url = `/apis/kustomize.toolkit.fluxcd.io/v1/namespaces/${box.namespace}/kustomizations/${name}/status`;
    await box.driver.must('PATCH', url, { status: { inventory: { entries } } }, 'application/merge-patch+json');
  };
  const limit = pLimit(4);
  await Promise.all(names.map((name) => limit(sync, name)));
  await box.bash('kubectl wait deployments --all --for condition=Available --timeout 5m');
  return box;
}

async function checking(box, count: number, ...flags: string[]) {
  const peaks = [];
  const [time] = await medianTimes(3, [
    async () => {
      const { stdout, stderr } = await box.run(process.execPath, [
        `--import=data:text/javascript,${reportPeak}`,
        cliPath,
        'check',
        '.',
        ...flags,
      ]);
      if (!stdout.startsWith(`No findings in ${count * (objectsInEach + 1) + 1} objects`)) throw new Error(stdout);
      peaks.push(Number(stderr) / 1024);
    },
  ]);
  return { time, megabytes: median(peaks) };
}

/** One image changes in one file. */
async function reviewing(box, wholeTime: number): Promise<Result> {
  await box.bash(`sed -i '0,/image: .*/s//image: web:2/' apps/app7/web.yaml`);
  const [time] = await medianTimes(5, [
    async () => {
      const { stdout } = await box.run(process.execPath, [cliPath, 'check', '.', '--since=HEAD']);
      if (!stdout.startsWith(`No findings in ${objectsInEach} objects`)) throw new Error(stdout);
    },
  ]);
  return faster('`check . --since` of a change to one file there, beside `check .`', time, wholeTime, 5);
}

/** Counts the folders that Kustomize is run on, through a script that stands in front of it. */
async function opening(box): Promise<Result> {
  const log = path.join(box.plane.dir, 'builds.log');
  const real = (await box.bash('command -v kustomize')).trim();
  const spy = box.write('../spy/kustomize', `#!/bin/sh\necho "$@" >>${log}\nexec ${real} "$@"\n`);
  chmodSync(spy, 0o755);
  const env = { ...box.env, PATH: path.dirname(spy) + path.delimiter + box.env.PATH };
  const server = await spawnServer({ ...box, env }, { applier: 'auto', fieldManager: null });
  await (await server.open('apps/app7/web.yaml')).diagnostics([]);
  await server.untilIdle();
  server.stop();
  const built = new Set(readFileSync(log, 'utf8').match(/\/(apps\/app\d+|root)\b/g));
  rmSync(log);
  return {
    work: 'Opening one file there',
    ours: `${built.size} sets rendered`,
    reference: `${sets + 1} sets`,
    goal: 'its own and its parent',
    met: [...built].sort().join() === '/apps/app7,/root',
  };
}
