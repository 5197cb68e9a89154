import { expect, it } from 'vitest';
import { cli } from '../support/cli';
import { describeWith, sandbox } from '../support/cluster';
import { configMap } from '../support/manifests';

const manifest = configMap({ mode: 'fast' });

const refused = {
  'a stray --- before data': [manifest.replace('\ndata:', '\n---\ndata:'), 'the --- above it'],
  'a broken neighbour': [`${manifest}---\nfoo: [\n`, 'a bracket is not closed'],
  'a %YAML line': [`%YAML 1.2\n---\n${manifest}`, '% directive'],
  'text after ---': [`${manifest}--- |\n  note\n`, 'only a comment may follow ---'],
  "a program's chatter before a manifest": [`Pulled: chart\n---\n${manifest}`, 'lacks apiVersion or kind'],
  'a sequence beside a manifest': [`${manifest}---\n- a\n`, 'lacks apiVersion or kind'],
  'an empty map beside a manifest': [`${manifest}---\n{}\n`, 'lacks apiVersion or kind'],
  "a tool's settings beside a manifest": [`${manifest}---\napiVersion: skaffold/v4\nkind: Config\n`, 'a tool'],
  nothing: ['', 'empty'],
  'only a separator': ['---\n', /no (Kubernetes )?object/],
  'only comments': ['# nothing yet\n', /no (Kubernetes )?object/],
  'an empty list': ['apiVersion: v1\nkind: List\nitems: []\n', /no (Kubernetes )?object/],
  'values for a chart': ['replicas: 3\n', 'lacks apiVersion or kind'],
  'a JSON array': ['[{"apiVersion": "v1", "kind": "Pod"}]', 'lacks apiVersion or kind'],
  'a Git LFS pointer': ['version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 12\n', 'git lfs pull'],
  "Helm's error text": ['Error: failed to download chart\n', 'error message'],
  'UTF-16 without a byte-order mark': [Buffer.from(manifest, 'utf16le'), 'UTF-16'],
};

describeWith('kubectl')('what the user names, beside the real kubectl', () => {
  const apply = (box, ...paths) =>
    box.run('kubectl', ['apply', '--dry-run=server', ...paths.map((each) => `-f=${each}`)]);

  it.each(Object.entries(refused))('%s is refused, as a file and in a pipe', async (_, [content, cause]) => {
    const box = await sandbox();
    box.write('given.yaml', content);
    expect((await apply(box, 'given.yaml')).status).toBe(1);
    for (const { status, stdout } of [
      await cli(box, ['check', 'given.yaml']),
      await cli(box, ['check', '-'], { input: content }),
    ])
      expect({ status, stdout }).toEqual({ status: 2, stdout: expect.stringMatching(cause) });
  });

  it('a folder without manifests is refused by every command that reads files', async () => {
    const box = await sandbox();
    box.write('empty/README.md', '');
    box.write('other/values.yaml', 'replicas: 3\n');
    for (const folder of ['empty', 'other']) {
      expect((await apply(box, folder)).status).toBe(1);
      for (const command of ['check', 'diff', 'blame']) expect((await cli(box, [command, folder])).status).toBe(2);
    }
  });

  it('empty documents and a file of comments pass beside an object', async () => {
    const box = await sandbox();
    box.write(
      'a.yaml',
      `---\n# one\n---\n${manifest}--- # two\nnull\n---\napiVersion: v1\nkind: List\nitems: []\n---\n`,
    );
    box.write('later.yaml', '# not yet\n');
    expect((await apply(box, 'a.yaml', 'later.yaml')).status).toBe(0);
    expect((await cli(box, ['check', 'a.yaml', 'later.yaml'])).status).toBe(0);
  });

  it('other YAML in a folder is passed over, unless it is named too', async () => {
    const box = await sandbox();
    box.write('app/a.yaml', manifest);
    box.write('app/values.yaml', 'replicas: [\n');
    box.write('app/empty.yaml', '');
    expect((await cli(box, ['check', 'app'])).status).toBe(0);
    expect((await cli(box, ['check', 'app', 'app/values.yaml'])).status).toBe(2);
  });
});
