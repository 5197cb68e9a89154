import { Failure } from '../../core/failure';
import { dig, isMap, type JsonObject, type Pointer } from '../../core/json';
import { parseYaml } from '../../core/manifest/parse';
import { splitDocuments } from '../../core/manifest/split';
import { YamlError } from '../../core/manifest/yaml-error';
import { writtenPart } from '../../workspace/composed-cursor';
import type { Layer } from '../../workspace/helm/upgrade';
import { layerAt, valuesIn } from '../../workspace/helm/values';
import { leavesOf, treeOf } from '../../core/values/leaves';
import { groupBy } from '../../core/maps';
import { type Declaration, placeIn } from './declaration';

/** Values in a declaration, as a map or as a text. Each file that has a say in them gives a layer, with its own lines. */
export function inlineLayers(declaration: Declaration, pointer: Pointer): Layer[] {
  const { object, written, site } = declaration;
  const given = dig(object, ...pointer);
  const place = placeIn(declaration, pointer, site.top);
  if (typeof given === 'string') {
    const [root] = (written && writtenPart(written, pointer)?.cursor.embedded()) ?? [];
    return [
      root
        ? { root, prefix: [], values: checkedValuesIn(given, 'The text of its values') }
        : layerAt(place, checkedValuesIn(given, 'The text of its values')),
    ];
  }
  if (!isMap(given)) return [];
  if (!written) return [layerAt(place, given)];

  const leaves = leavesOf(given, 'whole').map((leaf) => {
    const part = writtenPart(written, [...pointer, ...leaf.pointer]);
    const home = part?.pointer.slice(0, -leaf.pointer.length);
    return { ...leaf, home, root: home && part?.document.at(home) };
  });
  const layers = [
    ...groupBy(leaves, ({ root }) => `${root?.source.file ?? ''} ${root?.span.start ?? ''}`).values(),
  ].map((group): Layer => {
    const [{ root, home, pointer: first }] = group;
    const values = treeOf(group);
    return root
      ? { root, home, prefix: [], values }
      : layerAt(placeIn(declaration, [...pointer, ...first], site.top), values);
  });
  return layers.length > 0 ? layers : [layerAt(place, given)];
}

/** Throws a Failure where the text is no YAML, which the controller would refuse. It is not quoted: it can be a Secret's. */
export function checkedValuesIn(text: string, what: string): JsonObject {
  const isBroken = splitDocuments(text).some(
    ({ start, end, json }) => parseYaml(text.slice(start, end), json) instanceof YamlError,
  );
  if (isBroken) throw new Failure('render', `${what} is no valid YAML.`);
  return valuesIn(text);
}
