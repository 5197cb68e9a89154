import path from 'node:path';
import { Failure } from '../core/failure';
import { withoutCommentLines } from '../core/manifest/comments';
import type { ManifestFile, Span } from '../core/manifest/manifest';
import { readManifests } from '../core/manifest/read';
import type { ObjectId } from '../core/object';
import type { Origin } from '../core/origin';
import { Cache, type Inputs } from '../core/revisions';
import { type Problem, type RenderedObject, wholeOf } from '../core/sets/rendered';
import { listOf } from '../core/text/phrases';
import { filesOf } from '../workspace/apply-set';
import { isKustomizationName } from '../workspace/kustomize/kustomization';
import { noRules, projectFileName } from '../workspace/project';
import type { Link } from './connections';
import { childrenOf, claimsOn, declarationKey, foreignMessage, oneForEach } from './declared';
import { readInChart, type ReleaseChoice } from './helm/documents';
import { shownRelease } from './helm/scopes';
import { type LoadedSet, loadSet } from './load-set';
import { type OverlayChoice, OverlayChooser } from './overlay-choice';
import { loneFileScope, overlayScope, plainScopes, type Scope, textScope, unusedComponent } from './scope';
import type { Services } from './services';

/** A document of an editor. `name` is a file's path, or the URI of what is no file. */
export interface DocumentId {
  name: string;
  /** Set for a read-only document that shows a live object. */
  live?: { origin: Origin; object: ObjectId };
  /** Set for one that shows a rendered chart. */
  chart?: { chart: string; release?: string; namespace?: string; values?: string[] };
}

/** One version of a document, with the set that it is checked in. */
export interface Document {
  name: string;
  text: string;
  syntax: ManifestFile;
  /** None where there is nothing to check. */
  loaded?: LoadedSet;
  /** Further sets that controllers render from it, or that it declares. */
  others?: readonly LoadedSet[];
  /** Why the file cannot be checked as it stands, where that is no fault of the file. */
  obstacle?: string;
  /** The mistakes of a project file. */
  mistakes?: readonly Problem[];
  overlay?: OverlayChoice;
  /** The chart that it is a template or a values file of. */
  chart?: string;
  release?: ReleaseChoice;
  /** Where it is checked, or would be. */
  link?: Link;
  /** Set where it shows a live object, which nobody is going to apply. */
  isLive?: boolean;
  /** Set where it shows a render that has changed since. */
  isBehind?: boolean;
}

type Text = Pick<Document, 'name' | 'text' | 'syntax'>;
type Reading = Omit<Document, keyof Text>;

/** A folder of more is no set that anybody applies, and would take long to read. */
const mostFilesInSet = 1000;

/** Finds the set of each kind of document that an editor can open: a file, an untitled one, a live object, a chart. */
export class Documents {
  private readonly documents = new Cache<Promise<Document>>();
  private readonly scopes = new Cache<Promise<Scope[]>>();
  private readonly overlays: OverlayChooser;

  constructor(private readonly services: Services) {
    this.overlays = new OverlayChooser(services);
  }

  read(id: DocumentId, inputs: Inputs): Promise<Document> {
    const { workspace, policy } = this.services;
    const { name } = id;
    return this.documents.get(name, inputs, async (own) => {
      policy.settings(own);
      const [text, parsed] = await Promise.all([
        workspace.files.reader(own).text(name),
        workspace.manifests.in(name, own),
      ]);
      const document = { name, text, syntax: parsed instanceof Failure ? readManifests('') : parsed.syntax };
      return { ...document, ...(await this.readingOf(id, document, own)) };
    });
  }

  /** The release that a chart document shows. */
  async loadChart(
    { name, chart: target }: Required<Pick<DocumentId, 'name' | 'chart'>>,
    inputs: Inputs,
  ): Promise<LoadedSet> {
    const { chart, release, namespace, values = [] } = target;
    const scope = await shownRelease({ chart, release, namespace, values, shownIn: name }, this.services, inputs);
    return loadSet(scope, this.services, inputs);
  }

  private async readingOf({ name, live, chart }: DocumentId, document: Text, inputs: Inputs): Promise<Reading> {
    if (path.isAbsolute(name)) return this.withChildren(await this.readFile(document, inputs), inputs);
    if (live) return { loaded: await this.loadLive(document, live, inputs), isLive: true };
    if (!chart) return { loaded: await loadSet(textScope(name, name), this.services, inputs) };
    if (!this.services.policy.isTrusted) return {};
    const loaded = await this.loadChart({ name, chart }, inputs);
    const { shown } = loaded.rendered;
    return shown?.text === document.text ? { loaded } : { isBehind: shown !== undefined };
  }

  private async readFile(document: Text, inputs: Inputs): Promise<Reading> {
    const { workspace, policy } = this.services;
    const { name: file } = document;
    if (path.basename(file) === projectFileName) return { mistakes: (await workspace.rulesFor(file, inputs)).mistakes };
    const claimed = await this.readClaimed(document, inputs);
    if (claimed) return claimed;
    const layout = workspace.layoutAround(path.dirname(file), inputs);
    const isTemplate = (await layout.chartRoleOf(file))?.kind === 'helm-template';
    const mayBeValues = document.syntax.manifests.length === 0 && !isKustomizationName(path.basename(file));
    const inChart = isTemplate || mayBeValues ? await readInChart(file, this.services, inputs) : undefined;
    if (inChart) return inChart;

    const isEmptied = !mayTakePart(document);
    const isBlank = isEmptied && /^[\s-]*$/.test(withoutCommentLines(document.text));
    if (isEmptied && !isBlank && (await workspace.formerObjects.asSaved(file, inputs)).length === 0) return {};

    const role = await layout.roleOf(file);
    if (role.kind !== 'kustomize')
      return { loaded: await loadSet(await this.plainScope(file, inputs), this.services, inputs) };

    if (isEmptied) return {};
    if (!policy.isTrusted) return { obstacle: 'Kustomize does not run until you trust this workspace.' };
    const overlay = await this.overlays.choose(role.overlays, await layout.basesOf(file, role.overlays), inputs);
    if (!overlay.chosen) return { overlay, obstacle: whyNoOverlay(overlay) };
    return { overlay, loaded: await loadSet(overlayScope(overlay.chosen, [file]), this.services, inputs) };
  }

  /** A file that Flux or Argo CD reads is checked in each set that does. */
  private async readClaimed({ name: file }: Text, inputs: Inputs): Promise<Reading | undefined> {
    const { services } = this;
    const { scopes, foreign } = await claimsOn({ path: file, isFolder: false }, services, inputs);
    const load = async (scope: Scope): Promise<LoadedSet> => {
      const own = await loadSet(scope, services, inputs);
      return own.droppedBy ? loadSet({ ...own.droppedBy, focus: [file] }, services, inputs) : own;
    };
    const all = await Promise.all(oneForEach(scopes).map(load));
    const [loaded, ...others] = all.filter(({ declaration, elsewhere }) => declaration && !elsewhere);
    const elsewhere = foreign.get(file);
    if (!loaded) return elsewhere ? { obstacle: foreignMessage(elsewhere) } : undefined;
    const isTemplated = loaded.rendered.tracing !== undefined && !loaded.focus;
    return { loaded, others, chart: isTemplated ? (loaded.folders?.[0] ?? path.dirname(file)) : undefined };
  }

  private async withChildren(reading: Reading, inputs: Inputs): Promise<Reading> {
    const { services } = this;
    const parents = [reading.loaded ?? [], reading.others ?? []].flat();
    const focused = parents.filter(({ focus }) => focus).map((parent) => ({ ...parent, isNamed: true }));
    const found = await Promise.all(focused.map((parent) => childrenOf(parent, services, inputs)));
    const scopes = oneForEach(found.flat()).filter(
      (child) => !parents.some((each) => declarationKey(each) === declarationKey(child)),
    );
    const children = await Promise.all(scopes.map((scope) => loadSet(scope, services, inputs)));
    return { ...reading, others: [...(reading.others ?? []), ...children] };
  }

  /** The file's folder, as far as it is applied in the same way. */
  private async plainScope(file: string, inputs: Inputs): Promise<Scope> {
    const folder = path.dirname(file);
    const whole = await this.scopes.get(folder, inputs, async (own) => {
      const files = await this.services.workspace.layoutAround(folder, own).plainFilesIn(folder);
      return files.length > mostFilesInSet ? [] : plainScopes(files, { isWhole: () => true }, this.services, own);
    });
    const scope = whole.find(({ set }) => filesOf(set).includes(file));
    return { ...(scope ?? loneFileScope(file)), focus: [file] };
  }

  /** While the text only says why the object cannot be shown, it is still followed, so that it shows once it can. */
  private async loadLive(
    { name }: Text,
    { origin, object }: Required<DocumentId>['live'],
    inputs: Inputs,
  ): Promise<LoadedSet> {
    const { workspace, policy, connections } = this.services;
    const scope = textScope(name, name);
    const written = await workspace.renderer.render(scope.set, { allowRemote: false }, inputs);
    const { apiVersion, kind, ...metadata } = object;
    const standIn: RenderedObject = { object: { apiVersion, kind, metadata }, file: name, locate: () => wholeOf(name) };
    const objects = written.objects.length > 0 ? written.objects : [standIn];
    return {
      ...scope,
      rendered: { ...written, objects },
      inFocus: objects,
      problems: [],
      hasMistakes: false,
      inputs,
      label: { key: name, name },
      settings: policy.applySettings(name, noRules),
      link: await connections.linkTo(origin, inputs),
    };
  }
}

/** Other YAML is left alone, without so much as a look at the kustomizations. */
function mayTakePart({ name, text, syntax: { manifests, unreadable } }: Text): boolean {
  const isJsonPatch = /\bop"?: *"?(add|remove|replace)\b/.test(text);
  return manifests.length + unreadable.length > 0 || isKustomizationName(path.basename(name)) || isJsonPatch;
}

function whyNoOverlay({ all, deployed, names }: OverlayChoice): string {
  if (all.length === 0) return unusedComponent;
  const candidates = (deployed.length > 0 ? deployed : all).map((folder) => names[folder] ?? folder);
  return `Several overlays use this file: ${listOf(candidates, 5)}. Pick the one to check.`;
}

/** What to underline for a finding on a whole document. */
export function topOf({ text, syntax, chart }: Document): Span {
  const firstWord = chart === undefined ? null : /^[^#\s-][^\s:]*/m.exec(text);
  if (firstWord) return { start: firstWord.index, end: firstWord.index + firstWord[0].length };
  return syntax.unreadable[0]?.span ?? syntax.manifests[0]?.locate([]).anchor ?? { start: 0, end: 0 };
}
