import path from 'node:path';
import type { Failure } from '../core/failure';
import { Cache, type Inputs, type Refreshes, Revision } from '../core/revisions';
import { isAtOrBelow } from './disk';
import { Files } from './files';
import { FormerObjects } from './former-objects';
import { repositoryOf } from './git';
import { ValuesFiles } from './helm/values-files';
import { Layout } from './layout';
import { Manifests } from './manifests';
import { findProjectFile, loadProject, noRules, type Project, type Rules, rulesIn } from './project';
import { Renderer } from './render/renderer';

/** The user's folders, and all that is worked out from the files in them. */
export class Workspace {
  readonly files: Files;
  readonly manifests: Manifests;
  readonly renderer: Renderer;
  readonly formerObjects: FormerObjects;
  readonly valuesFiles: ValuesFiles;
  private readonly rootsRevision = new Revision();
  private readonly layouts = new Cache<Layout>();
  private readonly projects = new Cache<Promise<Project | Failure>>();
  private readonly rules = new Cache<Promise<Rules>>();

  /**
   * `onChange` is called when a render turns out to be outdated although no file has changed. A view of the past reuses
   * what `present` has read, parsed and built of the same files.
   */
  constructor(
    private folders: readonly string[],
    readonly env: NodeJS.ProcessEnv,
    { thorough }: Refreshes,
    onChange: () => void,
    present?: Workspace,
  ) {
    this.files = new Files(present?.files);
    this.manifests = new Manifests(this.files, present?.manifests);
    this.formerObjects = new FormerObjects(this.files, env, thorough);
    this.valuesFiles = new ValuesFiles(this.files, env, thorough);
    this.renderer = new Renderer(this.files, this.manifests, env, onChange, thorough, present?.renderer);
  }

  roots(inputs?: Inputs): readonly string[] {
    inputs?.add(this.rootsRevision);
    return this.folders;
  }

  setRoots(folders: readonly string[]): void {
    this.folders = folders;
    this.rootsRevision.advance();
  }

  rootOf(target: string, inputs?: Inputs): string | undefined {
    return this.roots(inputs).find((root) => isAtOrBelow(target, root));
  }

  /** How far to search for what belongs with a folder: its repository, or else its root. */
  async topOf(folder: string, inputs: Inputs): Promise<string> {
    return (await repositoryOf(folder, this.files.reader(inputs))) ?? this.rootOf(folder, inputs) ?? folder;
  }

  /** The layout of the root that a folder lies in, or else of the folder alone. */
  layoutAround(folder: string, inputs: Inputs): Layout {
    const root = this.rootOf(folder, inputs) ?? folder;
    return this.layouts.get(root, inputs, (own) => new Layout(root, this.files.reader(own)));
  }

  /** What `.kube-ownership.yaml` says about a file, or about the folder of an overlay or chart. */
  rulesFor(target: string, inputs: Inputs): Promise<Rules> {
    return this.rules.get(target, inputs, async (own) => {
      const file = path.isAbsolute(target) && (await findProjectFile(target, this.files.reader(own)));
      if (!file) return noRules;
      return rulesIn(await this.projects.get(file, own, (read) => loadProject(file, this.files.reader(read))), target);
    });
  }

  /** A path as a sentence names it: from its root, so that `eu/prod` is told from `us/prod`. */
  nameOf(target: string): string {
    const root = this.rootOf(target);
    if (root === undefined) return path.isAbsolute(target) ? lastTwo(target) : target;
    const from = this.folders.length > 1 || target === root ? path.dirname(root) : root;
    return path.relative(from, target).replaceAll(path.sep, '/');
  }
}

function lastTwo(target: string): string {
  return target.split(path.sep).slice(-2).join('/');
}
