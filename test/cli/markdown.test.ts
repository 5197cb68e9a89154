import { expect, it } from 'vitest';
import { cli, exampleSnapshot, scratch } from '../support/cli';

it('fits a huge report into one comment, with the refusals first and outside text inert', async () => {
  const place = scratch();
  const configMap = (name: string, key = 'a') =>
    JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { [key]: 'é'.repeat(280) } });
  place.write('many.yaml', Array.from({ length: 400 }, (_, index) => configMap(`c${index}`)).join('\n---\n'));
  place.write('odd.yaml', configMap('odd', '<img src=x> @someone #12 [a](b)'));
  const { status, stdout } = await cli(place, [
    'check',
    '.',
    `--snapshot=${exampleSnapshot}`,
    '-n',
    'shop',
    '--format=markdown',
  ]);

  expect(status).toBe(1);
  expect(Buffer.byteLength(stdout)).toBeLessThan(65_536);
  expect(stdout.match(/^#### .*/gm)).toEqual(['#### Refused', '#### Not checked', '#### Sets', '#### Diffs']);
  expect(stdout).toMatch(/\d+ more left out/);
  expect(stdout.split('<details>')).toHaveLength(stdout.split('</details>').length);
  expect(stdout).toContain(String.raw`\<img src=x\> \@&#8203;someone \#&#8203;12 \[a\]\(b\)`);
});
