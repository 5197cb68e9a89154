import path from 'node:path';
import { stringAt } from '../../core/json';
import type { Cursor } from '../cursor';
import { generatedFields, generatorOptions } from './generators';
import type { Kustomization } from './kustomization';
import { namesInGenerator } from './names';
import { anyField, type Resource } from './resource';
import { Scope, unlisted } from './scope';
import type { Sources } from './sources';
import { marksOf, withMarks } from './targets';
import { type Doubts, Transformation } from './transformation';
import { wholeDocument } from './transforms';

/** What an overlay's files say about its objects. */
export interface Retraced {
  /** Also those that a patch deletes. */
  resources: readonly Resource[];
  doubts: Doubts;
}

/**
 * Retraces kustomize's steps, in its order, to learn which of them touch which object. It computes no values: those
 * come from the real program.
 */
export function retrace(sources: Sources): Retraced {
  const { top } = sources.tree;
  const doubts: Doubts = { targets: false, marks: false };
  return { resources: new Accumulation(new Scope(top, sources), top.realFolder, doubts, []).run([]), doubts };
}

/** Gathers the resources of one kustomization. */
class Accumulation {
  constructor(
    private readonly scope: Scope,
    private readonly route: string,
    private readonly doubts: Doubts,
    private readonly ancestors: readonly Kustomization[],
  ) {}

  /** A Component starts with the resources of the kustomization that includes it. */
  run(inherited: readonly Resource[]): Resource[] {
    const { root, file } = this.scope.kustomization;
    let resources = [...inherited];
    if (!root) return resources;
    for (const entry of [...root.items('resources'), ...root.items('bases')])
      for (const resource of this.include(entry, []) ?? this.declaredAt(entry)) resources.push(resource);
    for (const entry of root.items('configMapGenerator')) this.generate(entry, 'ConfigMap', resources);
    for (const entry of root.items('secretGenerator')) this.generate(entry, 'Secret', resources);
    for (const entry of root.items('generators')) this.runGenerators(entry, resources);
    for (const entry of root.items('components')) resources = this.include(entry, resources) ?? resources;

    const settings = this.scope.filesAt([
      ...root.items('configurations'),
      ...root.items('crds'),
      root.at(['openapi', 'path']),
    ]);
    for (const { files } of resources.slice(inherited.length)) files.push(file);
    if (settings.length > 0) for (const { files } of resources) files.push(...settings);
    new Transformation(this.scope, resources, this.doubts).run();
    return resources;
  }

  private include(entry: Cursor, resources: readonly Resource[]): Resource[] | undefined {
    const inner = this.scope.kustomizationAt(entry);
    const ancestors = [...this.ancestors, this.scope.kustomization];
    if (!inner || ancestors.some(({ realFolder }) => realFolder === inner.realFolder)) return undefined;
    const scope = new Scope(inner, this.scope.sources);
    return new Accumulation(scope, this.routeTo(entry.string), this.doubts, ancestors).run(resources);
  }

  private declaredAt(entry: Cursor): Resource[] {
    const route = this.routeTo(entry.string);
    return unlisted(this.scope.documentsAt(entry)).map((document) => declared(document, route));
  }

  /** Built-in generators that are configured by documents of their own. */
  private runGenerators(entry: Cursor, resources: Resource[]): void {
    for (const config of this.scope.documentsAt(entry).map((one) => one.asStruct())) {
      const [, kind] = /^(ConfigMap|Secret)Generator$/.exec(config.get('kind')?.string ?? '') ?? [];
      const isInline = config.source.file === this.scope.kustomization.file;
      if (kind) this.generate(config, kind, resources, isInline ? undefined : entry.string);
    }
  }

  private generate(entry: Cursor, kind: string, resources: Resource[], configName?: string): void {
    const { root, file } = this.scope.kustomization;
    const inputs = namesInGenerator(entry).flatMap(({ name, isEnvFile }) => {
      const input = this.scope.fileNamed(name);
      return input === undefined ? [] : [{ file: input, isEnvFile }];
    });
    const envFiles = inputs.filter(({ isEnvFile }) => isEnvFile).map((one) => this.scope.sources.at(one.file).source);
    const field = (key: string) => (entry.get(key) ?? entry.at(['metadata', key]))?.string ?? '';
    const behavior = field('behavior') || 'create';
    const namesakes = resources.filter(
      (one) => behavior !== 'create' && one.kind === kind && one.names.includes(field('name')),
    );
    const earlier = namesakes.find(({ namespaces }) => namespaces.includes(field('namespace'))) ?? namesakes[0];
    const resource: Resource = earlier ?? {
      apiVersion: 'v1',
      kind,
      names: [field('name')],
      namespaces: [field('namespace')],
      declaration: entry,
      route: this.routeTo(configName ?? path.basename(file)),
      files: [],
      steps: [],
      marks: marksOf({}),
    };
    if (!earlier) resources.push(resource);
    if (behavior === 'replace') {
      resource.declaration = entry;
      resource.steps = [];
    }
    for (const options of [root?.get('generatorOptions'), entry.get('options')])
      resource.marks &&= withMarks(resource.marks, marksOf({ metadata: options?.value ?? null }));
    resource.steps.push({
      files: [file, entry.source.file, ...inputs.map((one) => one.file)],
      effect: anyField,
      applies: () => true,
      setters: (object) => [
        ...generatedFields(entry, envFiles, object),
        ...generatorOptions(root?.get('generatorOptions'), object),
      ],
    });
  }

  private routeTo(name = ''): string {
    return path.join(this.route, name);
  }
}

function declared(document: Cursor, route: string): Resource {
  const { value, source } = document;
  return {
    apiVersion: stringAt(value, 'apiVersion') ?? '',
    kind: stringAt(value, 'kind') ?? '',
    names: [stringAt(value, 'metadata', 'name') ?? ''],
    namespaces: [stringAt(value, 'metadata', 'namespace') ?? ''],
    declaration: document,
    route,
    files: [],
    marks: marksOf(value),
    steps: [
      {
        files: [source.file],
        effect: { type: 'document', document, isCertain: true },
        applies: () => true,
        setters: () => [wholeDocument(document)],
      },
    ],
  };
}
