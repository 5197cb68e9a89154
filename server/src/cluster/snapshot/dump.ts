import { createReadStream } from 'node:fs';
import { isMap, type Json, listAt, stringAt } from '../../core/json';
import { isKubeObject, type KubeObject } from '../../core/object';
import { JsonSplitter } from './json-splitter';

/** Takes a file's text piece by piece. Throws a SyntaxError whose message never quotes that text. */
export interface Splitter {
  write(text: string): void;
  end(): void;
}

/** Hands over each object in a file of `kubectl get` output, holding little more than that object in memory. */
export async function readDump(file: string, onObject: (object: KubeObject) => void): Promise<void> {
  // In a list straight from the API, only the list says what its items are.
  let untyped: Json[] = [];
  const onItem = (item: Json) => {
    if (!isKubeObject(item)) untyped.push(item);
    else if (stringAt(item, 'metadata', 'name')) onObject(item);
  };
  const onDocument = (document: Json) => {
    const [apiVersion, kind] = [stringAt(document, 'apiVersion'), stringAt(document, 'kind')];
    if (kind?.endsWith('List') && !stringAt(document, 'metadata', 'name')) listAt(document, 'items').forEach(onItem);
    else if (isKubeObject(document)) onItem(document);
    const itemKind = kind?.match(/^(.+)List$/)?.[1];
    if (apiVersion && itemKind)
      for (const item of untyped.filter(isMap)) onItem({ apiVersion, kind: itemKind, ...item });
    untyped = [];
  };

  let splitter: Splitter | undefined;
  for await (const text of textOf(file)) {
    splitter ??= new (/^\s*[{[]/.test(text) ? JsonSplitter : (await import('./yaml-splitter')).YamlSplitter)(
      onItem,
      onDocument,
    );
    splitter.write(text);
  }
  splitter?.end();
}

export async function mentionsObjects(file: string): Promise<boolean> {
  for await (const text of textOf(file)) if (text.includes('apiVersion')) return true;
  return false;
}

async function* textOf(file: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of createReadStream(file, { highWaterMark: 1 << 18 }) as AsyncIterable<Buffer>) {
    decoder ??= new TextDecoder(encodingOf(bytes));
    yield decoder.decode(bytes, { stream: true });
  }
}

/** Windows PowerShell's `>` writes UTF-16. */
function encodingOf([first, second]: Buffer): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}
