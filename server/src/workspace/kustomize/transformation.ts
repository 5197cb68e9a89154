import { mapAt, stringAt } from '../../core/json';
import { stepsOf } from '../../core/json-pointer';
import type { KubeObject } from '../../core/object';
import type { Cursor } from '../cursor';
import { hasUnread } from './names';
import { anyField, type Effect, type Resource, type Step } from './resource';
import { type Scope, unlisted } from './scope';
import {
  hasMarksOf,
  isPlainTarget,
  isSelectedBy,
  isTargetedBy,
  type Marks,
  marksOf,
  namedBy,
  selectsByMarks,
  withMarks,
} from './targets';
import * as transforms from './transforms';

/** What the steps of the resources leave unsaid. */
export interface Doubts {
  /** A step may touch resources that do not list it. */
  targets: boolean;
  /** Labels or annotations decide which resources some step touches. */
  marks: boolean;
}

const keepsItsName = new Set(['CustomResourceDefinition', 'APIService', 'Namespace']);
const labelFields = ['labels', 'matchLabels', 'selector'];
const identityPath = /^(kind|apiVersion|metadata|metadata\/name|metadata\/namespace|)$/;
const marksPath = /^(metadata$|metadata\/(labels|annotations)|$)/;

/** Adds what one kustomization does to the steps of its resources. */
export class Transformation {
  constructor(
    private readonly scope: Scope,
    private readonly resources: readonly Resource[],
    private readonly doubts: Doubts,
  ) {}

  run(): void {
    const { root } = this.scope.kustomization;
    if (!root) return;
    for (const entry of [...root.items('patchesStrategicMerge'), ...root.items('patches')]) this.patch(entry);
    this.moveToNamespace(root.get('namespace'));
    this.rename(root.get('namePrefix'), root.get('nameSuffix'));
    this.label(root);
    for (const entry of root.items('patchesJson6902')) this.patch(entry);
    for (const entry of root.items('replicas')) this.scale(entry);
    for (const entry of [...root.items('images'), ...root.items('imageTags')]) this.overrideImage(entry);
    for (const entry of root.items('replacements')) this.replace(entry);
    for (const entry of root.items('transformers'))
      for (const config of unlisted(this.scope.documentsAt(entry))) this.runBuiltIn(config.asStruct());
  }

  private patch(entry: Cursor): void {
    const inline = entry.get('patch') ?? entry.get('jsonOp');
    const named = entry.get('path') ?? entry;
    const patches = inline?.embedded() ?? this.scope.documentsAt(named);
    const [file] = this.scope.filesAt([named]);
    const isUnread = file === undefined ? patches.length === 0 : hasUnread(this.scope.sources.at(file).source, patches);
    if (isUnread || entry.get('options')) this.doubts.targets = true;
    for (const patch of unlisted(patches)) this.applyPatch(patch, entry);
  }

  private applyPatch(patch: Cursor, entry: Cursor): void {
    const target = entry.get('target');
    const touched = target ? this.resources.filter((one) => isTargetedBy(target, one)) : namedBy(patch, this.resources);
    if (!target && touched.length === 0) this.doubts.targets = true;
    const isCertain = target ? isPlainTarget(target) : touched.length === 1;
    const paths = Array.isArray(patch.value) ? pathsOfOperations(patch) : undefined;
    const files = this.filesOf(entry, patch);
    const effect: Effect = paths ? { type: 'paths', paths } : { type: 'document', document: patch, isCertain };
    const setters = (object: KubeObject) =>
      paths ? transforms.jsonPatch(patch, object) : [transforms.wholeDocument(patch)];
    const name = newName(patch, entry);
    const directive = patch.get('$patch');

    for (const resource of touched) {
      resource.steps.push({ files, effect, setters, applies: this.marksTest(target, resource) });
      if (resource.marks && !hasMarksOf(target, resource.marks)) continue;
      if (name) resource.names.push(name);
      if (directive?.string === 'delete') resource.deletedBy ??= directive;
      if (paths) this.noteWrites(paths, resource);
      else resource.marks &&= withMarks(resource.marks, marksOf(patch.value));
    }
  }

  private moveToNamespace(namespace: Cursor | undefined): void {
    if (!namespace?.string) return;
    for (const { kind, names, namespaces } of this.resources)
      (kind === 'Namespace' ? names : namespaces).push(namespace.string);
    const effect: Effect = { type: 'keys', keys: ['namespace'] };
    this.add({ files: this.filesOf(namespace), effect, setters: () => transforms.namespaceField(namespace) });
  }

  private rename(prefix: Cursor | undefined, suffix: Cursor | undefined): void {
    const entry = prefix ?? suffix;
    if (!entry) return;
    const touched = this.resources.filter(({ kind }) => !keepsItsName.has(kind));
    for (const { names } of touched) names.push(`${prefix?.string ?? ''}${names.at(-1) ?? ''}${suffix?.string ?? ''}`);
    const effect: Effect = { type: 'keys', keys: ['name'] };
    this.add({ files: this.filesOf(entry), effect, applies: () => true, setters: () => [] }, touched);
  }

  private label(root: Cursor): void {
    for (const entry of root.items('labels')) {
      const inTemplates = entry.get('includeTemplates')?.value ? ['labels'] : undefined;
      this.addPairs(entry.get('pairs'), 'labels', entry.get('includeSelectors')?.value ? labelFields : inTemplates);
    }
    this.addPairs(root.get('commonLabels'), 'labels', labelFields);
    this.addPairs(root.get('commonAnnotations'), 'annotations', ['annotations']);
  }

  /** `fields` are the keys of the maps that get the pairs, at any depth. Without them, only the object's own does. */
  private addPairs(pairs: Cursor | undefined, type: keyof Marks, fields: string[] | undefined): void {
    if (!pairs) return;
    const added = { labels: {}, annotations: {}, [type]: mapAt(pairs.value) };
    for (const resource of this.resources) resource.marks &&= withMarks(resource.marks, added);
    const places = (object: KubeObject) =>
      fields ? transforms.pointersTo(object, (key) => fields.includes(key)) : [['metadata', type]];
    this.add({
      files: this.filesOf(pairs),
      effect: { type: 'keys', keys: Object.keys(mapAt(pairs.value)) },
      applies: () => true,
      setters: (object) => transforms.commonPairs(pairs, object, places(object)),
    });
  }

  private scale(entry: Cursor): void {
    const touched = this.resources.filter(({ names }) => names.includes(entry.get('name')?.string ?? ''));
    const effect: Effect = { type: 'paths', paths: [['spec', 'replicas']] };
    this.add(
      { files: this.filesOf(entry), effect, setters: (object) => transforms.replicaCount(entry, object) },
      touched,
    );
  }

  private overrideImage(entry: Cursor): void {
    const effect: Effect = { type: 'image', name: entry.get('name')?.string ?? '' };
    this.add({ files: this.filesOf(entry), effect, setters: (object) => transforms.imageOverride(entry, object) });
  }

  private replace(entry: Cursor): void {
    const documents = entry.get('path') ? this.scope.documentsAt(entry.get('path')) : [entry];
    if (documents.length === 0) this.doubts.targets = true;
    for (const replacement of documents.flatMap((one) => [one, ...one.items()]).map((one) => one.asStruct())) {
      const source = replacement.get('source');
      if (source) this.readFrom(source);
      for (const target of replacement.items('targets')) this.writeTo(target, this.filesOf(entry, target));
    }
  }

  private readFrom(source: Cursor): void {
    const paths = [pathOfField(source.get('fieldPath')?.string || 'metadata.name')];
    const touched = this.resources.filter((one) => isSelectedBy(source, one));
    this.add({ files: [], effect: { type: 'paths', paths }, setters: () => [] }, touched);
  }

  private writeTo(target: Cursor, files: string[]): void {
    const select = target.get('select');
    const written = target.items('fieldPaths').map(({ string = '' }) => string);
    const paths = (written.length > 0 ? written : ['metadata.name']).map(pathOfField);
    for (const resource of this.resources.filter((one) => select && isSelectedBy(select, one))) {
      const isSelected = this.marksTest(select, resource);
      const rejections = target
        .items('reject')
        .filter((reject) => isSelectedBy(reject, resource))
        .map((reject) => this.marksTest(reject, resource));
      resource.steps.push({
        files,
        effect: { type: 'paths', paths },
        applies: (object) => isSelected(object) && !rejections.some((isRejected) => isRejected(object)),
        setters: (object) => transforms.replacedFields(target, object),
      });
      this.noteWrites(paths, resource);
    }
  }

  /** A built-in transformer that is configured by a document of its own. */
  private runBuiltIn(config: Cursor): void {
    const kind = config.get('kind')?.string ?? '';
    const [image, replica] = [config.get('imageTag'), config.get('replica')];
    if (image) this.overrideImage(image);
    else if (replica) this.scale(replica);
    else if (kind.startsWith('Patch')) for (const entry of [config, ...config.items('paths')]) this.patch(entry);
    else if (kind === 'ReplacementTransformer') for (const entry of config.items('replacements')) this.replace(entry);
    else if (kind === 'LabelTransformer') this.addPairs(config.get('labels'), 'labels', labelFields);
    else if (kind === 'AnnotationsTransformer')
      this.addPairs(config.get('annotations'), 'annotations', ['annotations']);
    else this.add({ files: this.filesOf(config), effect: anyField, applies: () => true, setters: () => [] });
  }

  /** A selector is tried on the labels that a resource has by now. Where those are not known, on the rendered ones. */
  private marksTest(selector: Cursor | undefined, { marks }: Resource): (rendered: KubeObject) => boolean {
    if (!selectsByMarks(selector)) return () => true;
    this.doubts.marks = true;
    return (rendered) => hasMarksOf(selector, marks ?? marksOf(rendered));
  }

  private noteWrites(paths: readonly string[][], resource: Resource): void {
    if (paths.some((steps) => identityPath.test(steps.join('/')))) this.doubts.targets = true;
    if (paths.some((steps) => marksPath.test(steps.join('/')))) resource.marks = undefined;
  }

  private add(step: Step, touched = this.resources): void {
    for (const { steps } of touched) steps.push(step);
  }

  private filesOf(...entries: Cursor[]): string[] {
    return [this.scope.kustomization.file, ...entries.map(({ source }) => source.file)];
  }
}

function pathsOfOperations(patch: Cursor): string[][] {
  return patch
    .items()
    .flatMap((operation) => [operation.get('path')?.string ?? '', operation.get('from')?.string ?? []].flat())
    .map(stepsOf);
}

/** Escapes are not read, so a path that has one counts only up to the step before it. */
function pathOfField(fieldPath: string): string[] {
  const steps = transforms.fieldPathSteps(fieldPath);
  const escaped = steps.findIndex((step) => step.includes('\\'));
  return escaped < 0 ? steps : steps.slice(0, escaped);
}

function newName(patch: Cursor, entry: Cursor): string | undefined {
  if (entry.get('options')?.get('allowNameChange')?.value) return stringAt(patch.value, 'metadata', 'name');
  return patch
    .items()
    .findLast((op) => op.get('path')?.string === '/metadata/name')
    ?.get('value')?.string;
}
