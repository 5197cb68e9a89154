import { type Cursor, type Source, wordAt } from '../cursor';

/** A path or address, and where it is written. */
export interface Named {
  name: string;
  at: Cursor;
}

export const pluginFields = ['generators', 'transformers', 'validators'];
const pathLists = ['resources', 'bases', 'components', 'crds', 'configurations', 'patchesStrategicMerge'];

export function namesIn(root: Cursor): Named[] {
  const itemsOf = (...fields: string[]) => fields.flatMap((field) => root.items(field));
  return [
    ...named(itemsOf(...pathLists, ...pluginFields, 'patches')),
    ...named([...itemsOf('patches', 'patchesJson6902', 'replacements'), root.get('openapi')].map(pathIn)),
    ...itemsOf('configMapGenerator', 'secretGenerator').flatMap(namesInGenerator),
  ];
}

export function namesInPlugin(config: Cursor): Named[] {
  const paths = [config, ...config.items('replacements')].map(pathIn);
  return [...named([...paths, ...config.items('paths'), config.get('targetFilePath')]), ...namesInGenerator(config)];
}

export function namesInGenerator(generator: Cursor): Named[] {
  const files = named(generator.items('files')).map(({ name, at }) => ({ name: name.replace(/^[^=]*=/, ''), at }));
  return [...files, ...named([...generator.items('envs'), generator.get('env')])];
}

/** In a kustomization that is being typed, any word may be a path. Its patches must not turn into manifests. */
export function namesInBroken(source: Source): Named[] {
  const words = Array.from(source.text.matchAll(/#.*|[^\s,=[\]{}'"]+/g)).filter(([word]) => !/^[-#]|:$/.test(word));
  return named(words.map(({ index, 0: word }) => wordAt(source, index, word)));
}

const pathIn = (entry: Cursor | undefined) => entry?.get('path');

/** Where a path may stand, so may inline YAML. */
function named(cursors: (Cursor | undefined)[]): Named[] {
  return cursors.flatMap((at) => (at?.string && !/\n|^\s*\{/.test(at.string) ? [{ name: at.string, at }] : []));
}
