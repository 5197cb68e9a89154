import { dig, stringAt } from '../../core/json';
import { parseYaml } from '../../core/manifest/parse';
import { YamlError } from '../../core/manifest/yaml-error';

// Kustomize prints every object in one style, with sorted keys. So the annotation can be cut out of the text, which
// is then just what kustomize prints without it, and is known again without being parsed.

export const originAnnotation = 'config.kubernetes.io/origin';

const annotationsBlock = /^(?<=^metadata:\n) {2}annotations:\n(?: {4}.*\n|\n)*/m;
const originEntry = /^ {4}config\.kubernetes\.io\/origin: .*\n(?: {5}.*\n|\n)*/m;

/** Takes a document of kustomize's output apart. `entry` is the annotation's key and value, as YAML. */
export function splitOffOrigin(document: string): { rest: string; entry: string | undefined } {
  let entry: string | undefined;
  const rest = document.replace(annotationsBlock, (block) => {
    entry = originEntry.exec(block)?.[0];
    const others = block.replace(originEntry, '');
    return others === '  annotations:\n' ? '' : others;
  });
  return { rest, entry };
}

/** The file that declares or generates an object, from the folder that was built. Undefined in a remote repository. */
export function pathInOrigin(entry: string): string | undefined {
  const valueOf = (text: string) => {
    const root = parseYaml(text);
    return root instanceof YamlError ? undefined : root.value;
  };
  const origin = valueOf(stringAt(valueOf(entry), originAnnotation) ?? '');
  return dig(origin, 'repo') ? undefined : (stringAt(origin, 'path') ?? stringAt(origin, 'configuredIn'));
}
