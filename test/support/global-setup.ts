import type { TestProject } from 'vitest/node';
import { isWrite, productRequests } from './audit';
import { type Plane, startControlPlane } from './control-plane';
import { allGroups, type Group, howToObtain, obtain, type Programs } from './programs';

declare module 'vitest' {
  interface ProvidedContext {
    plane: Plane | undefined;
    programs: Programs;
  }
}

export default async function setup(project: TestProject) {
  const found = new Map(allGroups.map((group) => [group, obtain(group)]));
  const missing = allGroups.filter((group) => !found.get(group));
  if (missing.length > 0 && process.env.CI === 'true') throw new Error(skipNotice(missing));

  const programs = Object.assign({}, ...found.values());
  const running = found.get('kubernetes') && (await startControlPlane(programs));
  project.provide('programs', programs);
  project.provide('plane', running && JSON.parse(JSON.stringify(running)));

  return async () => {
    if (missing.length > 0) console.warn(skipNotice(missing));
    if (!running) return;
    const requests = productRequests(running);
    const writes = requests.filter(isWrite);
    await running.stop();
    console.log(`Audit log: ${requests.length} requests from the product, ${writes.length} of them writes.`);
    for (const { verb, requestURI } of writes) console.error(`  ${verb} ${requestURI}`);
    if (writes.length > 0) process.exitCode = 1;
  };
}

function skipNotice(missing: Group[]): string {
  const rule = '!'.repeat(100);
  return [
    '',
    rule,
    ...missing.map((group) => `SKIPPED: every test that needs ${group}. ${howToObtain(group)}`),
    rule,
  ].join('\n');
}
