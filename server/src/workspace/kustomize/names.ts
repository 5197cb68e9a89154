import { splitDocuments } from '../../core/manifest/split';
import { type Cursor, documentsOf, type Source, wordAt } from '../cursor';

// Every field through which kustomize loads a file or fetches an address. Where a key is repeated in another letter
// case, Go merges the two values item by item, so all spellings count.

/** A path or address, and where it is written. */
export interface Named {
  name: string;
  at: Cursor;
  isEnvFile?: boolean;
  /** Set where a kustomization names it as a resource or a patch. */
  holdsManifests?: boolean;
}

const pluginLists = ['generators', 'transformers', 'validators'];
const manifestLists = ['resources', 'bases', 'patchesStrategicMerge', 'patches'];
const editLists = ['patches', 'patchesJson6902', 'replacements'];

export function namesIn(root: Cursor): Named[] {
  const pathsIn = (entries: Cursor[]) => entries.flatMap((entry) => entry.inAnyCase('path'));
  const manifests = named([...itemsOf(root, ...manifestLists), ...pathsIn(itemsOf(root, 'patches'))]);
  return [
    ...manifests.map((one) => ({ ...one, holdsManifests: true })),
    ...named(itemsOf(root, 'components', 'crds', 'configurations', ...pluginLists)),
    ...named(pathsIn([...itemsOf(root, 'patchesJson6902', 'replacements'), ...root.inAnyCase('openapi')])),
    ...itemsOf(root, 'configMapGenerator', 'secretGenerator').flatMap(namesInGenerator),
  ];
}

export function pluginsIn(root: Cursor): Cursor[] {
  return itemsOf(root, ...pluginLists);
}

export function editsResources(root: Cursor): boolean {
  return itemsOf(root, ...editLists, 'patchesStrategicMerge', 'transformers', 'components').length > 0;
}

/** `config` can also be a `List` of configurations. */
export function namesInPlugin(config: Cursor): Named[] {
  const paths = [config, ...itemsOf(config, 'replacements')].flatMap((entry) => entry.inAnyCase('path'));
  return [
    ...named([...paths, ...itemsOf(config, 'paths'), ...config.inAnyCase('targetFilePath')]),
    ...namesInGenerator(config),
    ...config.items('items').flatMap(namesInPlugin),
  ];
}

export function namesInInlinePlugin(entry: Cursor): Named[] {
  const source = { file: entry.source.file, text: entry.string ?? '' };
  const unread = addressesInUnread(source, documentsOf(source)).map(({ name }) => ({ name, at: entry }));
  return [...entry.embedded().flatMap(namesInPlugin), ...unread];
}

export function namesInGenerator(generator: Cursor): Named[] {
  const files = named(itemsOf(generator, 'files')).map(({ name, at }) => ({ name: name.replace(/^[^=]*=/, ''), at }));
  const envFiles = named([...itemsOf(generator, 'envs'), ...generator.inAnyCase('env')]);
  return [...files, ...envFiles.map((one) => ({ ...one, isEnvFile: true }))];
}

/** In a kustomization that is being typed, any word may be a path. Its patches must not turn into manifests. */
export function namesInBroken(source: Source): Named[] {
  const words = Array.from(source.text.matchAll(/#.*|[^\s,=[\]{}'"]+/g)).filter(([word]) => !/^[-#]|:$/.test(word));
  return named(words.map(({ index, 0: word }) => wordAt(source, index, word)));
}

export function addressesIn(source: Source): Named[] {
  return namesInBroken(source).filter(({ name }) => /^https?:\/\//i.test(name));
}

export function addressesInUnread(source: Source, read: readonly Cursor[]): Named[] {
  return hasUnread(source, read) ? addressesIn(source) : [];
}

/** Kustomize may well read a document that we cannot, such as one that is past our limits. */
export function hasUnread(source: Source, read: readonly Cursor[]): boolean {
  const written = splitDocuments(source.text).filter(({ start, end }) =>
    /^[ \t]*(?!---|\.\.\.)[^\s#]|^--- +[^\s#]/m.test(source.text.slice(start, end)),
  );
  return written.length > read.length;
}

/** The items of the lists under each spelling of some keys. */
export function itemsOf(map: Cursor, ...keys: string[]): Cursor[] {
  return keys.flatMap((key) => map.inAnyCase(key)).flatMap((list) => list.items());
}

/** Where a path may stand, so may inline YAML. */
function named(cursors: Cursor[]): Named[] {
  return cursors.flatMap((at) => (at.string && !/\n|^\s*\{/.test(at.string) ? [{ name: at.string, at }] : []));
}
