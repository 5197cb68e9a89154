import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

export const projectRoot = path.resolve(import.meta.dirname, '../..');

const testedKubernetes = '1.34.3';
export const kubernetesVersion = process.env.KUBE_OWNERSHIP_TEST_KUBERNETES ?? testedKubernetes;
export const kubernetesMinor = Number(kubernetesVersion.split('.')[1]);

/** The real programs that tests use. Each group comes from one place, so that its versions match. */
const groups = {
  kubernetes: {
    programs: ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl'],
    packages: [`kubernetes-server=${kubernetesVersion}`, `kubernetes-client=${kubernetesVersion}`, 'etcd'],
  },
  helm: { programs: ['helm'], packages: ['kubernetes-helm=4.2'] },
  helm3: { programs: ['helm3'], packages: ['kubernetes-helm=3'] },
  kustomize: { programs: ['kustomize'], packages: ['kustomize=5'] },
  flux: { programs: ['flux'], packages: ['flux=2.8'] },
  argocd: { programs: ['argocd', 'redis-server'], packages: ['argocd-cli=3.4', 'redis-server'] },
  'code-server': { programs: ['code-server'], packages: ['code-server=4.114'] },
  nvim: { programs: ['nvim'], packages: ['nvim'] },
  chromium: { programs: ['chromium'], packages: [] },
};

export type Group = keyof typeof groups;
export const allGroups = Object.keys(groups) as Group[];

/** Each program's full path, by name. */
export type Programs = Record<string, string>;

/** Looks in KUBE_OWNERSHIP_TEST_BIN, the cache and PATH, then installs into the cache. */
export function obtain(group: Group): Programs | undefined {
  const { programs, packages } = groups[group];
  const prefix = prefixFor(packages[0] ?? group);
  const cache = path.join(prefix, 'bin');
  const versionWasAsked = group === 'kubernetes' && kubernetesVersion !== testedKubernetes;
  const places = versionWasAsked ? [cache] : [process.env.KUBE_OWNERSHIP_TEST_BIN, cache, process.env.PATH];
  for (const place of places) {
    const found = place && findAll(programs, place);
    if (found) return found;
  }
  if (packages.length === 0 || !install(packages, prefix)) return undefined;
  // Both versions of Helm have the same name.
  if (group === 'helm3') symlinkSync('helm', path.join(cache, 'helm3'));
  return findAll(programs, cache);
}

/** The folder that holds that version of Node, which is installed if need be. */
export function obtainNode(version: string): string {
  const prefix = prefixFor(`nodejs=${version}`);
  if (!existsSync(prefix) && !install([`nodejs=${version}`], prefix))
    throw new Error(`Node ${version} could not be installed. It takes micromamba, mamba or conda.`);
  return path.join(prefix, 'bin');
}

export function howToObtain(group: Group): string {
  const { programs, packages } = groups[group];
  const install = packages.length > 0 ? 'install micromamba, mamba or conda' : 'install it with your package manager';
  return `Put ${programs.join(', ')} on PATH or in the folder named by KUBE_OWNERSHIP_TEST_BIN, or ${install}.`;
}

function prefixFor(specification: string): string {
  return path.join(projectRoot, '.cache/programs', specification.replace('=', '-'));
}

function findAll(programs: string[], searchPath: string): Programs | undefined {
  const found = programs.map((name) => [name, which.sync(name, { path: searchPath, nothrow: true })]);
  return found.every(([, file]) => file) ? Object.fromEntries(found) : undefined;
}

function install(packages: string[], prefix: string): boolean {
  const installer = ['micromamba', 'mamba', 'conda'].find((name) => which.sync(name, { nothrow: true }));
  if (!installer) return false;
  console.log(`Installing ${packages.join(' ')} into ${path.relative(projectRoot, prefix)}`);
  try {
    const args = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages];
    execFileSync(installer, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  } catch {
    rmSync(prefix, { recursive: true, force: true });
  }
  return existsSync(prefix);
}
