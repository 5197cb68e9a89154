import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { asFailure } from '../core/failure';
import type { ManifestFile } from '../core/manifest/manifest';
import { lineIndex } from '../core/manifest/positions';
import { readManifests } from '../core/manifest/read';
import { entryOf } from '../core/maps';
import type { KubeObject } from '../core/object';
import { listOf } from '../core/text/phrases';
import { findManifestFiles, isManifestName, readText } from '../workspace/files';
import { isKustomizationName } from '../workspace/kustomize/kustomization';
import { projectFileName } from '../workspace/project';
import { FolderIndex, type Role } from '../workspace/roles';
import { type Declared, declaredBy, RuleFiles } from './argocd/files';
import { companionKinds, Companions } from './companions';
import { unusedComponent } from './gather';
import {
  failedSource,
  type FileRules,
  kustomizeSource,
  noRules,
  plainSource,
  problem,
  rulesFor,
  type Source,
  type Unsaved,
} from './source';

const mostFilesSearched = 5000;

export interface WorkbenchOptions {
  roots: readonly string[];
  /** The text of every open file. */
  unsaved: () => Unsaved;
  env: NodeJS.ProcessEnv;
}

/** What the user allows and prefers. */
export interface Preferences {
  mayRunPrograms: boolean;
  allowRemote: boolean;
  /** Overlay folders, the most recently picked first. */
  overlays: readonly string[];
}

/** What an open file amounts to. */
export interface Reading {
  source: Source;
  /** Why the file cannot be checked as it stands, where that is no fault of the file. */
  obstacle?: string;
  overlay?: { chosen?: string; all: readonly string[] };
  chart?: string;
}

/** Turns files being edited into sources. It remembers what it learns from the disk, so that a keystroke reads nothing. */
export class Workbench {
  readonly ruleFiles: RuleFiles;
  private readonly indexes = new Map<string, FolderIndex>();
  private readonly roles = new Map<string, Promise<Role>>();
  private readonly rules = new Map<string, ReturnType<typeof rulesFor>>();
  private readonly renders = new Map<string, { unsaved: Unsaved; source: Promise<Source> }>();
  private everywhere?: Promise<Companions>;
  private readonly siblings = new Map<string, Promise<KubeObject[]>>();
  private readonly companions = new Map<string, Promise<KubeObject[]>>();

  constructor(private readonly options: WorkbenchOptions) {
    this.ruleFiles = new RuleFiles(options.roots);
  }

  /** Whether editing this file changes what other files amount to. */
  static shapesOthers(file: string): boolean {
    return path.basename(file) === projectFileName || isKustomizationName(path.basename(file));
  }

  async read(file: string, parsed: ManifestFile, preferences: Preferences): Promise<Reading> {
    if (path.basename(file) === projectFileName) {
      const rules = await this.rulesOf(file);
      return { source: failedSource('mistakes' in rules ? rules.mistakes : []) };
    }
    if (!mayTakePart(file, parsed)) return { source: failedSource([]) };

    const role = await this.roleOf(file);
    if (role.kind === 'helm-template') {
      return {
        source: failedSource([]),
        chart: role.chart,
        obstacle: 'This is a Helm template. Only the rendered chart can be checked.',
      };
    }
    if (role.kind !== 'kustomize')
      return { source: await this.withRules(file, file, parsed, (rules) => plainSource(file, parsed, rules)) };

    const { overlays } = role;
    const chosen =
      overlays.length === 1 ? overlays[0] : preferences.overlays.find((folder) => overlays.includes(folder));
    const overlay = { chosen, all: overlays };
    if (!preferences.mayRunPrograms)
      return { source: failedSource([]), obstacle: 'Kustomize does not run until you trust this workspace.' };
    if (!chosen) return { source: failedSource([]), overlay, obstacle: whyNoOverlay(overlays) };
    return {
      overlay,
      source: await this.withRules(chosen, file, parsed, (rules) =>
        this.render(chosen, rules, preferences, file, parsed.text),
      ),
    };
  }

  roleOf(file: string): Promise<Role> {
    return entryOf(this.roles, file, () => {
      const root = this.options.roots.find((folder) => file.startsWith(folder + path.sep)) ?? path.dirname(file);
      return entryOf(this.indexes, root, () => new FolderIndex(root, this.options.unsaved())).roleOf(file);
    });
  }

  rulesOf(file: string): ReturnType<typeof rulesFor> {
    return entryOf(this.rules, file, () => rulesFor(file, this.options.unsaved()));
  }

  /** The companions in the other files of a file's folder, which are usually applied with it. */
  companionsOf(file: string): Promise<KubeObject[]> {
    return entryOf(this.siblings, file, async () => {
      const folder = path.dirname(file);
      const names = (await readdir(folder).catch(() => [])).filter(isManifestName);
      return this.companionsIn(names.map((name) => path.join(folder, name)).filter((other) => other !== file));
    });
  }

  /** The companions anywhere in the workspace. */
  allCompanions(): Promise<Companions> {
    return (this.everywhere ??= (async () => {
      const files = await Promise.all(this.options.roots.map((root) => findManifestFiles(root).catch(() => [])));
      return new Companions(await this.companionsIn(files.flat()));
    })());
  }

  async isOnDisk(file: string, text: string): Promise<boolean> {
    return (await readText(file).catch(() => undefined)) === text;
  }

  declared(): Declared {
    return declaredBy(() => this.ruleFiles.subjects(this.options.unsaved()));
  }

  forgetRenders(): void {
    this.renders.clear();
  }

  forget(): void {
    this.ruleFiles.forget();
    this.everywhere = undefined;
    for (const cache of [this.indexes, this.roles, this.rules, this.renders, this.siblings, this.companions])
      cache.clear();
  }

  /** Builds a source under the rules for `target`. What goes wrong elsewhere is said in the file that the user is looking at. */
  private async withRules(
    target: string,
    file: string,
    parsed: ManifestFile,
    build: (rules: FileRules) => Source | Promise<Source>,
  ): Promise<Source> {
    const here = (message: string): ReturnType<typeof problem> =>
      problem(message, file, parsed.text, parsed.unreadable[0]?.span ?? parsed.manifests[0]?.locate([]).anchor);
    const rules = await this.rulesOf(target);
    if ('mistakes' in rules) {
      const lines = rules.mistakes.map(
        ({ text, anchor, message }) =>
          `${projectFileName}, line ${lineIndex(text).positionAt(anchor.start).line + 1}: ${message}`,
      );
      return failedSource([
        here(`Not checked, because of a mistake in ${lines[0] ?? projectFileName}`),
        ...rules.mistakes.filter((each) => each.file !== target),
      ]);
    }
    try {
      return await build(rules);
    } catch (error) {
      return failedSource([here(asFailure(error).message)], noRules);
    }
  }

  /** A render serves a file only if it was made from this very text of it. */
  private render(
    folder: string,
    rules: FileRules,
    { allowRemote }: Preferences,
    file: string,
    text: string,
  ): Promise<Source> {
    if (this.renders.get(folder)?.unsaved.get(file) !== text) this.renders.delete(folder);
    return entryOf(this.renders, folder, () => {
      const unsaved = new Map(this.options.unsaved()).set(file, text);
      return { unsaved, source: kustomizeSource(folder, rules, { unsaved, allowRemote, env: this.options.env }) };
    }).source;
  }

  private async companionsIn(files: string[]): Promise<KubeObject[]> {
    const unsaved = this.options.unsaved();
    const found = [];
    for (const file of files.slice(0, mostFilesSearched))
      found.push(await entryOf(this.companions, file, () => readCompanions(file, unsaved)));
    return found.flat();
  }
}

async function readCompanions(file: string, unsaved: Unsaved): Promise<KubeObject[]> {
  const text = await readText(file, unsaved).catch(() => '');
  const manifests = companionKinds.test(text) ? readManifests(text).manifests : [];
  return manifests.map(({ object }) => object).filter(({ kind }) => companionKinds.test(kind));
}

/** Other YAML is left alone, without so much as a look around the workspace. */
function mayTakePart(file: string, { text, manifests, unreadable }: ManifestFile): boolean {
  const isJsonPatch = /\bop"?: *"?(add|remove|replace)\b/.test(text);
  return manifests.length + unreadable.length > 0 || isKustomizationName(path.basename(file)) || isJsonPatch;
}

function whyNoOverlay(overlays: readonly string[]): string {
  if (overlays.length === 0) return unusedComponent;
  return `Several overlays use this file: ${listOf(
    overlays.map((folder) => path.basename(folder)),
    5,
  )}. Pick the one to check.`;
}
