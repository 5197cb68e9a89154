import { expect, it } from 'vitest';
import { lab } from '../lsp/lab';
import { cli, startWatch } from '../support/cli';
import { describeWith } from '../support/cluster';
import { configMap } from '../support/manifests';

describeWith()('watch', () => {
  it('tells of two managers that force one field in turn', async () => {
    const box = await lab();
    await box.applyAs('argo', configMap({ mode: 'a' }));
    const [text, json] = await Promise.all([
      startWatch(box, 'cm/settings'),
      startWatch(box, 'cm/settings', '--format=json'),
    ]);
    for (const [manager, mode] of [
      ['flux', 'b'],
      ['argo', 'a'],
      ['flux', 'b'],
      ['argo', 'a'],
    ])
      await box.applyAs(manager, configMap({ mode }));
    await box.driver.must('DELETE', box.url('ConfigMap', 'settings'));

    const printed = await text.stopAfter('It was deleted.');
    expect(printed).toMatch(/^\d\d:\d\d:\d\d {2}\.data\.mode {2}a to b by flux, taken from argo\n/);
    expect(printed.match(/keep taking \.data\.mode from each other/g)).toHaveLength(1);

    const events = (await json.stopAfter('"deleted"'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events[0]).toEqual({
      time: expect.any(String),
      type: 'changed',
      path: '.data.mode',
      from: 'a',
      to: 'b',
      by: 'flux',
      gained: ['flux'],
      lost: ['argo'],
    });
    expect(events.flatMap(({ by }) => by ?? [])).toEqual(['flux', 'argo', 'flux', 'argo']);
    expect(events.find(({ type }) => type === 'contested').managers.sort()).toEqual(['argo', 'flux']);
  });

  it('spells out what would act on a terminal', async () => {
    const box = await lab();
    await box.applyAs('argo', configMap({ mode: 'a' }));
    const watch = await startWatch(box, 'cm/settings');
    await box.patchAs('flux', 'ConfigMap', 'settings', { data: { mode: '\x1b[2J\x9b\u202e\n' } });
    expect(await watch.stopAfter('by flux')).toMatch(/^[ -~]*\\u001b\[2J[ -~]*\n$/);
  });

  it('says when there is nothing to watch', async () => {
    const { status, stderr } = await cli(await lab(), ['watch', 'cm/gone']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('gone')]);
  });
});
