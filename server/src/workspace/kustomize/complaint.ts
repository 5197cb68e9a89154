import path from 'node:path';
import { wholeOf } from '../../core/sets/rendered';
import { knownWording, type Wording } from '../../core/text/known-wording';
import { repeatedKey, silentEnd, withheld, yamlWordings } from '../complaint';
import {
  Fault,
  faultyEntryIn,
  firstNotUtf8,
  nameOfPlace,
  type Place,
  placeOf,
  repeatedKeyIn,
  syntaxErrorIn,
} from './faults';
import { filesOf, type Kustomization, type Reference } from './kustomization';
import { itemsOf, namesInGenerator } from './names';
import type { Sources } from './sources';

/** Such as `Deployment.v1.apps/web.[noNs]`. */
const id = String.raw`([A-Z]\w*)\.v\w+\.[\w.[\]-]+/([a-z0-9:.-]+)\.[\w[\]-]+`;
const withId = (before: string, sentence: string): Wording => [new RegExp(before + id), sentence];

const wordings: Wording[] = [
  withId(
    '(?:no resource matches strategic merge patch "|unique target for patch )',
    'a patch is for $1 $2, which is not among the resources',
  ),
  withId('already registered id: ', '$1 $2 is declared twice'),
  [/no resource matches strategic merge patch|failed to find unique target/, 'a patch matches none of the resources'],
  [
    /Name:"([a-z0-9.-]+)".* does not exist; cannot merge or replace/,
    'no base generates $1, so it cannot be merged or replaced',
  ],
  [
    /Name:"([a-z0-9.-]+)".* exists; .*behavior must be merge or replace/,
    '$1 exists already, so its generator needs behavior: merge or replace',
  ],
  [/invalid literal source/, 'a literal is not written as KEY=value'],
  [/illegally repeats the key/, 'a generator has the same key twice'],
  [/missing (metadata\.name|kind) in object/, 'an object has no $1'],
  [/missing Resource metadata/, 'a document is not a Kubernetes object'],
  [/unable to parse SM or JSON patch/, 'unable to parse a patch: it is neither a strategic nor a JSON patch'],
  [
    /(add|remove|replace|move|copy) operation does not apply/,
    "a JSON patch's $1 operation names a path that the object lacks",
  ],
  [/(Unable to remove nonexistent key|invalid index referenced)/, 'a JSON patch names a path that the object lacks'],
  [/testing value .* failed/, "a JSON patch's test operation failed"],
  /must specify (a target for (JSON )?patch|one of patch and path)|patch and path can't be set at the same time/,
  [
    /resource with name ([a-z0-9.-]+) does not match a config/,
    'replicas names $1, which is no workload among the resources',
  ],
  [/nothing selected by|multiple matches for selector/, "a replacement's source does not match exactly one resource"],
  [/fieldPath `([\w./-]+)` is missing for replacement source/, "a replacement's source has no $1"],
  [/unable to find (or create )?field .* in replacement target/, "a replacement's target lacks the field"],
  [/must specify --enable-helm/, 'helmCharts needs --enable-helm. Render it yourself, and check the output'],
  [/external plugins disabled/, 'external plugins disabled. Render it yourself, and check the output'],
  [/cycle detected/, 'the kustomizations include each other in a cycle'],
  [/is not in or below/, "the file is not in or below its kustomization's folder"],
  [/unable to find one of 'kustomization/, 'the folder has no kustomization.yaml'],
  [/expected kind != 'Component'/, 'a Component is listed under resources, not under components'],
  [/expected kind 'Component'/, 'what is listed under components is not a Component'],
  /kind should be Kustomization or Component|apiVersion for \w+ should be kustomize\.config\.k8s\.io\/v1\w+/,
  /kustomization\.yaml is empty|Found multiple kustomization files|namespace transformation produces ID conflict/,
  [/invalid Kustomization: json: unknown field "([A-Za-z]+)"/, 'unknown field "$1"'],
  [/invalid Kustomization: json: unknown field/, 'it has an unknown field'],
  [/cannot unmarshal (\w+) .*?Go struct field \w*\.([A-Za-z.]+) of type/, '$2 cannot hold this $1'],
  [
    /wrong node kind|expected sequence or mapping node/i,
    'a field has the wrong type, such as a list where a map belongs',
  ],
  ...yamlWordings,
  [/status code (\d+)/, 'a remote file was answered with status $1'],
  [/failed to run '.*git |hit \w+ timeout running|no 'git' program on path/, 'git could not fetch a remote base'],
  [/dial tcp|proxyconnect/, 'a remote file could not be fetched'],
  /permission denied|is a directory/,
  silentEnd,
];

/** Where and why kustomize failed. Its complaint only selects among our own words and the files that we know. */
export async function explainKustomize(complaint: string, sources: Sources): Promise<Fault> {
  const { top, all } = sources.tree;
  const failed = innermostIn(complaint, all) ?? top;
  const named = failed.references.filter(({ name }) => mentions(complaint, name));
  const say = (place: Place | undefined, cause: string): Fault =>
    new Fault(`kustomize failed: ${place ? `${nameOfPlace(place, top)}: ` : ''}${cause}.`, place);

  if (complaint.includes('invalid utf8 bytes'))
    return say(await firstNotUtf8(named), 'it is not UTF-8. Save it as UTF-8');
  const missing = named.find(({ kind }) => kind === 'missing');
  if (missing && /no such file or directory|cannot find the (file|path)/.test(complaint))
    return say(placeOf(missing.at), `${nameOf(missing, failed)} does not exist`);

  const cause = knownWording(complaint, wordings) ?? withheld('kustomize build');
  if (/invalid Kustomization|invalid literal source/.test(complaint)) {
    const { source } = sources.at(failed.file);
    return say(syntaxErrorIn(source) ?? faultyEntryIn(failed, complaint) ?? wholeOf(failed.file), cause);
  }
  const culprit = named.findLast(({ kind }) => kind !== 'missing');
  if (culprit && culprit.kind !== 'file') return say(placeOf(culprit.at), cause);
  if (repeatedKey.test(complaint)) {
    // Kustomize meets a repeated key only when it no longer knows the file.
    const places = all.flatMap(filesOf).map((file) => repeatedKeyIn(sources.at(file).source));
    return say(places.find(Boolean), cause);
  }
  if (culprit) return say(syntaxErrorIn(sources.at(culprit.path).source) ?? wholeOf(culprit.path), cause);
  return say(failed === top ? undefined : wholeOf(failed.file), cause);
}

/** A complaint names each folder on the way down to the failure. */
function innermostIn(complaint: string, all: readonly Kustomization[]): Kustomization | undefined {
  const folders = complaint.matchAll(/(?:accumulation of|make target for) path '(.*?)': /g);
  const innermost = [...folders].at(-1)?.[1];
  // With unsaved edits, it is a folder of the copy.
  return all
    .filter(({ realFolder }) => innermost?.endsWith(realFolder.replace(/^[a-z]:/i, '')))
    .sort((a, b) => b.realFolder.length - a.realFolder.length)[0];
}

/** The configuration that kustomize prints for a plugin does not count: it names all of the plugin's files. */
function mentions(complaint: string, name: string): boolean {
  const text = complaint.replace(/with config: `.*`:/s, '');
  const separators = /[\s'"[\]():=]+/;
  if (separators.test(name)) return text.includes(name);
  return text.split(separators).some((word) => word === name || word.endsWith(path.sep + path.normalize(name)));
}

/** Under a Secret's generator, a literal may have slipped into `files`. */
function nameOf({ name }: Reference, { root }: Kustomization): string {
  const isPublic =
    root &&
    !itemsOf(root, 'secretGenerator')
      .flatMap(namesInGenerator)
      .some((one) => one.name === name);
  return isPublic && /^[\w./-]+$/.test(name) ? name : 'the file that is named there';
}
