import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { extract } from 'tar-stream';
import { Failure } from '../../core/failure';
import { maxFileSize } from '../../core/manifest/limits';
import { entryOf } from '../../core/maps';
import type { PackedChart } from '../../core/tools/helm/release';
import { readBytes, statOf } from '../disk';
import { findProgram, offline, runProgram } from '../program';
import { withScratch } from '../scratch';

/** A chart in a repository of charts. */
export interface ChartAddress {
  name: string;
  version: string;
  /** That of the repository, or for OCI of the folder that holds the chart. */
  url?: string;
}

/** Charts that are not in the workspace: those that Helm has downloaded, and where the user allows it, any other. */
export class PackedCharts {
  private readonly known = new LRUCache<string, Promise<PackedChart>>({ max: 20 });
  private cacheFolder?: Promise<string | undefined>;

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  async cached({ name, version }: ChartAddress): Promise<PackedChart | undefined> {
    const folder = await (this.cacheFolder ??= this.askForCacheFolder());
    const file = folder && path.join(folder, path.basename(`${name}-${version}.tgz`));
    const stats = file && (await statOf(file));
    return stats
      ? entryOf(this.known, `${file} ${stats.mtimeMs}`, async () => unpack(await readBytes(file)))
      : undefined;
  }

  /** Rejects with a Failure. The address is not quoted: it can hold a token. */
  downloaded({ name, version, url = '' }: ChartAddress): Promise<PackedChart> {
    const key = JSON.stringify([name, version, url]);
    const source = url.startsWith('oci://')
      ? ['--', `${url.replace(/\/$/, '')}/${name}`]
      : [`--repo=${url}`, '--', name];
    const pull = async (folder: string): Promise<PackedChart> => {
      const helm = /^(https?|oci):\/\//.test(url) && (await findProgram('helm', this.env));
      if (helm)
        await runProgram(helm, ['pull', `--destination=${folder}`, `--version=${version}`, ...source], {
          env: this.env,
        });
      const [archive] = await readdir(folder);
      if (archive) return unpack(await readBytes(path.join(folder, archive)));
      this.known.delete(key);
      throw new Failure('render', `helm pull could not download the chart ${name} ${version}.`);
    };
    return entryOf(this.known, key, () => withScratch(pull));
  }

  private async askForCacheFolder(): Promise<string | undefined> {
    const helm = await findProgram('helm', this.env);
    const result = helm && (await runProgram(helm, ['env', 'HELM_REPOSITORY_CACHE'], { env: offline(this.env) }));
    return result && 'output' in result ? result.output.trim() : undefined;
  }
}

async function unpack(archive: Uint8Array): Promise<PackedChart> {
  const files = new Map<string, Uint8Array>();
  try {
    const tar = await promisify(gunzip)(archive, { maxOutputLength: maxFileSize });
    for await (const entry of Readable.from([tar]).pipe(extract())) {
      const bytes = await buffer(entry);
      if (entry.header.type === 'file') files.set(entry.header.name.replace(/^[^/]+\//, ''), bytes);
    }
  } catch {
    throw new Failure('render', "The chart's archive is damaged. Download it again.");
  }
  return { stamp: createHash('sha256').update(archive).digest('base64'), files };
}
