import { statSync } from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { projectRoot } from '../support/programs';
import type { Sandbox } from '../support/sandbox';
import type { Result } from './measure';

export async function benchFootprint(box: Sandbox): Promise<Result[]> {
  const packagePath = path.join(box.dir, 'extension.vsix');
  await createVSIX({
    cwd: projectRoot,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  const megabytes = statSync(packagePath).size / 1e6;
  return [
    { work: 'The .vsix', ours: `${megabytes.toFixed(2)} MB`, reference: '', goal: 'under 2 MB', met: megabytes < 2 },
  ];
}
