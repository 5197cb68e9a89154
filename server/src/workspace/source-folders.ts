import path from 'node:path';
import ignore from 'ignore';
import { foldersAbove, isAtOrBelow, isBelow } from './disk';
import type { FileReader } from './files';
import { pathIn } from './helm/chart';
import { isKustomizationName } from './kustomize/kustomization';

/** Flux leaves these out of a source that has no `ignore` of its own. */
const neverInSource = [
  '.github/',
  '.circleci/',
  '.travis.yml',
  '.gitlab-ci.yml',
  'appveyor.yml',
  '.drone.yml',
  'cloudbuild.yaml',
  'codeship-*.yml',
  '.goreleaser.yml',
  '.sops.yaml',
  '.flux.yaml',
];

/** The resources of the kustomization that Flux writes for a folder without one. */
export async function fluxResources(
  folder: string,
  top: string,
  files: FileReader,
  ignored?: string,
): Promise<string[]> {
  const all = await files.find(
    folder,
    (name) => /\.ya?ml$/.test(name) || isKustomizationName(name) || name === '.sourceignore',
  );
  const kustomizations = all
    .filter((file) => isKustomizationName(path.basename(file)))
    .map((file) => path.dirname(file));
  const outermost = kustomizations.filter((each) => !kustomizations.some((outer) => isBelow(each, outer)));
  const ruleFiles = [
    ...foldersAbove(folder)
      .filter((each) => isAtOrBelow(each, top))
      .map((each) => path.join(each, '.sourceignore')),
    ...all.filter(isRuleFile),
  ];
  const rules = [{ folder: top, list: ignore().add(ignored ?? neverInSource) }];
  for (const file of ruleFiles)
    if (await files.isFile(file))
      rules.push({ folder: path.dirname(file), list: ignore().add(await files.text(file)) });

  const loose = all.filter((file) => !isRuleFile(file) && !outermost.some((each) => isBelow(file, each)));
  const isIgnored = (file: string): boolean =>
    rules.some((rule) => isBelow(file, rule.folder) && rule.list.ignores(pathIn(rule.folder, file)));
  const isPresent = (each: string): boolean =>
    !isIgnored(outermost.includes(each) ? path.join(each, 'kustomization.yaml') : each);
  return [...new Set([...loose, ...outermost])].filter(isPresent).sort();
}

function isRuleFile(file: string): boolean {
  return path.basename(file) === '.sourceignore';
}
