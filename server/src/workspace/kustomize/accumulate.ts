import { isMap, stringAt } from '../../core/json';
import { isList } from '../../core/manifest/recognize';
import type { KubeObject } from '../../core/object';
import type { Cursor } from '../cursor';
import { generatedFields, generatorOptions } from './generators';
import type { Kustomization, KustomizationReader } from './kustomization';
import type { Setter } from './setters';
import { hasLabelsOf, type Identity, isNamedBy, isSelectedBy } from './targets';
import * as transforms from './transforms';

/** An object that a kustomization declares, and what is done to it on the way out. */
export interface Resource extends Identity {
  declaration: Cursor;
  steps: ((rendered: KubeObject) => Setter[])[];
}

const keepsItsName = new Set(['CustomResourceDefinition', 'APIService', 'Namespace']);

/**
 * Retraces kustomize's steps, in its order, to learn which of them touch which object. It computes no values: those
 * come from the real program.
 */
export class Accumulation {
  constructor(
    private readonly kustomization: Kustomization,
    private readonly reader: KustomizationReader,
    /** A Component starts with the resources of the kustomization that includes it. */
    private resources: Resource[] = [],
    private readonly ancestors: readonly string[] = [],
  ) {}

  async run(): Promise<Resource[]> {
    const { root } = this.kustomization;
    if (!root) return this.resources;
    for (const entry of [...root.items('resources'), ...root.items('bases')]) {
      const found = (await this.include(entry, [])) ?? (await this.documentsAt(entry)).flatMap(declared);
      for (const resource of found) this.resources.push(resource);
    }
    for (const entry of root.items('configMapGenerator')) await this.generate(entry, 'ConfigMap');
    for (const entry of root.items('secretGenerator')) await this.generate(entry, 'Secret');
    for (const entry of root.items('components'))
      this.resources = (await this.include(entry, this.resources)) ?? this.resources;
    await this.transform(root);
    return this.resources;
  }

  async transform(root: Cursor): Promise<void> {
    for (const entry of [...root.items('patchesStrategicMerge'), ...root.items('patches')]) await this.patch(entry);
    this.rename(root);
    this.label(root);
    for (const entry of root.items('patchesJson6902')) await this.patch(entry);
    for (const entry of root.items('replicas')) this.scale(entry);
    for (const entry of [...root.items('images'), ...root.items('imageTags')])
      this.step((object) => transforms.imageOverride(entry, object));
    for (const entry of root.items('replacements')) await this.replace(entry);
    for (const entry of root.items('transformers'))
      for (const config of await this.documentsAt(entry)) await this.runBuiltIn(config.asStruct());
  }

  private async include(entry: Cursor, resources: Resource[]): Promise<Resource[] | undefined> {
    const folder = this.pathOf(entry, 'folder');
    const inner = folder === undefined ? undefined : await this.reader.read(folder);
    const ancestors = [...this.ancestors, this.kustomization.realFolder];
    if (!inner || ancestors.includes(inner.realFolder)) return undefined;
    return new Accumulation(inner, this.reader, resources, ancestors).run();
  }

  private async generate(entry: Cursor, kind: string): Promise<void> {
    const files = [...entry.items('envs'), entry.get('env')].flatMap((at) => this.pathOf(at, 'file') ?? []);
    const envFiles = await Promise.all(files.map(async (file) => ({ file, text: await this.reader.text(file) })));
    const name = entry.get('name')?.string ?? '';
    const behavior = entry.get('behavior')?.string ?? 'create';
    const earlier = this.resources.find(
      (one) => behavior !== 'create' && one.kind === kind && one.names.includes(name),
    );
    const namespaces = [entry.get('namespace')?.string ?? ''];
    const resource = earlier ?? { apiVersion: 'v1', kind, names: [name], namespaces, declaration: entry, steps: [] };
    if (!earlier) this.resources.push(resource);
    if (behavior === 'replace') Object.assign(resource, { declaration: entry, steps: [] });
    resource.steps.push((object) => [
      ...generatedFields(entry, envFiles, object),
      ...generatorOptions(this.kustomization.root?.get('generatorOptions'), object),
    ]);
  }

  private async patch(entry: Cursor): Promise<void> {
    const target = entry.get('target');
    const inline = entry.get('patch') ?? entry.get('jsonOp');
    for (const patch of inline?.embedded() ?? (await this.documentsAt(entry.get('path') ?? entry))) {
      const touched = this.resources.filter((one) => (target ? isSelectedBy(target, one) : isNamedBy(patch, one)));
      const setters = (object: KubeObject) =>
        Array.isArray(patch.value) ? transforms.jsonPatch(patch, object) : [transforms.wholeDocument(patch)];
      this.step((object) => (hasLabelsOf(target, object) ? setters(object) : []), touched);
      const name = newName(patch, entry);
      if (name) for (const { names } of touched) names.push(name);
    }
  }

  private rename(root: Cursor): void {
    const namespace = root.get('namespace');
    const [prefix = '', suffix = ''] = [root.get('namePrefix')?.string, root.get('nameSuffix')?.string];
    for (const { kind, names, namespaces, steps } of this.resources) {
      if (namespace?.string) {
        (kind === 'Namespace' ? names : namespaces).push(namespace.string);
        steps.push(() => transforms.namespaceField(namespace));
      }
      if (!keepsItsName.has(kind)) names.push(prefix + (names.at(-1) ?? '') + suffix);
    }
  }

  private label(root: Cursor): void {
    const add = (pairs: Cursor | undefined, ...fields: string[]) => {
      if (!pairs) return;
      const places = (object: KubeObject) =>
        fields.length > 0 ? transforms.pointersTo(object, (key) => fields.includes(key)) : [['metadata', 'labels']];
      this.step((object) => transforms.commonPairs(pairs, object, places(object)));
    };
    const everywhere = ['labels', 'matchLabels', 'selector'];
    for (const entry of root.items('labels')) {
      if (entry.get('includeSelectors')?.value) add(entry.get('pairs'), ...everywhere);
      else add(entry.get('pairs'), ...(entry.get('includeTemplates')?.value ? ['labels'] : []));
    }
    add(root.get('commonLabels'), ...everywhere);
    add(root.get('commonAnnotations'), 'annotations');
  }

  private scale(entry: Cursor): void {
    const touched = this.resources.filter(({ names }) => names.includes(entry.get('name')?.string ?? ''));
    this.step((object) => transforms.replicaCount(entry, object), touched);
  }

  private async replace(entry: Cursor): Promise<void> {
    const documents = entry.get('path') ? await this.documentsAt(entry.get('path')) : [entry];
    const replacements = documents.flatMap((one) => [one, ...one.items()]).map((one) => one.asStruct());
    for (const target of replacements.flatMap((one) => one.items('targets'))) {
      const select = target.get('select');
      const rejects = (resource: Resource, object: KubeObject) =>
        target.items('reject').some((reject) => isSelectedBy(reject, resource) && hasLabelsOf(reject, object));
      for (const resource of this.resources.filter((one) => select && isSelectedBy(select, one)))
        resource.steps.push((object) =>
          hasLabelsOf(select, object) && !rejects(resource, object) ? transforms.replacedFields(target, object) : [],
        );
    }
  }

  /** A built-in transformer that is configured by a document of its own. */
  private async runBuiltIn(config: Cursor): Promise<void> {
    const [image, replica] = [config.get('imageTag'), config.get('replica')];
    if (image) this.step((object) => transforms.imageOverride(image, object));
    if (replica) this.scale(replica);
    if (config.get('kind')?.string?.startsWith('Patch'))
      for (const entry of [config, ...config.items('paths')]) await this.patch(entry);
  }

  private step(step: Resource['steps'][number], touched = this.resources): void {
    for (const { steps } of touched) steps.push(step);
  }

  private pathOf(at: Cursor | undefined, kind: 'file' | 'folder'): string | undefined {
    return this.kustomization.references.find((one) => one.name === at?.string && one.kind === kind)?.path;
  }

  /** The documents in the file that an entry names, or in the entry itself. */
  private async documentsAt(entry: Cursor | undefined): Promise<Cursor[]> {
    const file = this.pathOf(entry, 'file');
    return file === undefined ? (entry?.embedded() ?? []) : this.reader.documents(file);
  }
}

function declared(document: Cursor): Resource[] {
  const { value } = document;
  if (isMap(value) && isList(value)) return document.items('items').flatMap(declared);
  const text = (...pointer: string[]) => stringAt(value, ...pointer) ?? '';
  return [
    {
      apiVersion: text('apiVersion'),
      kind: text('kind'),
      names: [text('metadata', 'name')],
      namespaces: [text('metadata', 'namespace')],
      declaration: document,
      steps: [() => [transforms.wholeDocument(document)]],
    },
  ];
}

function newName(patch: Cursor, entry: Cursor): string | undefined {
  if (entry.get('options')?.get('allowNameChange')?.value) return stringAt(patch.value, 'metadata', 'name');
  return patch
    .items()
    .findLast((op) => op.get('path')?.string === '/metadata/name')
    ?.get('value')?.string;
}
