import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Inputs } from '../../server/src/core/revisions';
import { describeWith } from '../support/cluster';
import { eventually } from '../support/eventually';
import { deployment } from '../support/manifests';
import { folderWith } from './folder';
import { describePlace, editorWith, failureOf } from './kustomize';

const apps = (image = 'nginx:1') => `${deployment({ name: 'api', image })}---\n${deployment({ replicas: 1 })}`;
const patch = (spec) => `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  ${spec}\n`;
const repository = {
  'kustomization.yaml': 'resources: [apps.yaml]\npatches: [{ path: patch.yaml }]\n',
  'apps.yaml': apps(),
  'patch.yaml': patch('replicas: 2'),
};
const webIn = ({ objects }) => objects.find(({ object }) => object.metadata.name === 'web');
const longerThanAnyPause = 900;

describeWith('kustomize')('an overlay that is being edited', () => {
  test('is not rendered again when a file is only opened, saved or closed', async () => {
    const editor = editorWith(repository);
    const first = await editor.render();
    editor.type('patch.yaml', repository['patch.yaml']);
    expect(await editor.render()).toBe(first);
    editor.type('patch.yaml', patch('paused: true'));
    const edited = await editor.render();
    await editor.save('patch.yaml', patch('paused: true'));
    expect(await editor.render()).toBe(edited);
    editor.type('patch.yaml', undefined);
    expect(await editor.render()).toBe(edited);
    expect([webIn(edited).object.spec.paused, editor.runs()]).toEqual([true, 2]);
  });

  test('is rendered again for bytes that read as the same text', async () => {
    const editor = editorWith({
      'kustomization.yaml': 'configMapGenerator: [{ name: a, files: [a.bin] }]',
      'a.bin': Buffer.from([0x80]),
    });
    await editor.render();
    await editor.save('a.bin', Buffer.from([0x81]));
    expect((await editor.render()).objects[0].object.binaryData).toEqual({ 'a.bin': 'gQ==' });
  });

  test('keeps the identity of the objects that have not changed', async () => {
    const editor = editorWith(repository);
    const before = await editor.render();
    editor.type('patch.yaml', '{');
    await failureOf(editor.render());
    editor.type('patch.yaml', patch('paused: true'));
    const after = await editor.render();
    expect(after.objects.map(({ object }, index) => object === before.objects[index].object)).toEqual([true, false]);
  });

  test('waits for a pause in typing', async () => {
    const editor = editorWith(repository);
    await editor.render();
    const answers = [];
    for (const key of ['a', 'ab', 'abc', 'abcd']) {
      editor.type('patch.yaml', patch(`${key}: 1`));
      answers.push(editor.render());
      await sleep(20);
    }
    expect((await Promise.all(answers)).map((one) => webIn(one).object.spec.abcd)).toEqual([1, 1, 1, 1]);
    expect(editor.runs()).toBe(2);
  });

  test('ends a render that is overtaken, whose caller gets the newer result', async () => {
    const hold = folderWith({ hold: '' })('hold');
    const editor = editorWith(repository, `[ -e '${hold}' ] && exec sleep 100`);
    const overtaken = editor.render();
    await eventually(() => expect(editor.runs()).toBe(1));
    await sleep(50);
    rmSync(hold);
    await editor.save('patch.yaml', patch('paused: true'));
    const newer = await editor.render();
    expect(await overtaken).toBe(newer);
    expect([webIn(newer).object.spec.paused, editor.runs(), editor.overlapped()]).toEqual([true, 2, false]);
  });

  test('remembers a fault in the files, but not a program that was killed', async () => {
    const crash = folderWith({ crash: '' })('crash');
    const editor = editorWith({ ...repository, 'patch.yaml': '{' }, `[ -e '${crash}' ] && kill -9 $$`);
    expect((await failureOf(editor.render())).message).toContain('SIGKILL');
    rmSync(crash);
    expect((await failureOf(editor.render())).message).toContain('patch.yaml');
    const runs = editor.runs();
    expect((await failureOf(editor.render())).message).toContain('patch.yaml');
    expect(editor.runs()).toBe(runs);
  });

  test('shows a changed value at once, and has it confirmed when typing pauses', async () => {
    const editor = editorWith(repository);
    const first = await editor.render();
    editor.type('patch.yaml', patch('replicas: 30'));
    expect(webIn(await editor.render()).object.spec.replicas).toBe(30);
    editor.type('apps.yaml', apps('nginx:1.27-alpine'));
    const quick = await editor.render();
    expect(editor.runs()).toBe(1);
    expect(quick.objects[0].object.spec.template.spec.containers[0].image).toBe('nginx:1.27-alpine');
    expect(first.objects[0].object.spec.template.spec.containers[0].image).toBe('nginx:1');
    const [below] = webIn(quick).relatedTo(['spec', 'replicas']);
    expect([describePlace(editor.at, below), below.text]).toEqual([
      'apps.yaml: replicas: 1',
      apps('nginx:1.27-alpine'),
    ]);

    await eventually(() => expect(editor.runs()).toBe(2));
    editor.type('patch.yaml', patch('paused: true'));
    expect((await editor.render()).objects[0].object).toBe(quick.objects[0].object);
    expect(editor.onChange).not.toHaveBeenCalled();
  });

  test('lets a confirmed value be', async () => {
    const editor = editorWith(repository);
    await editor.render();
    editor.type('patch.yaml', patch('replicas: 3'));
    const inputs = new Inputs();
    const quick = await editor.render('', inputs);
    await eventually(() => expect(editor.runs()).toBe(2));
    await sleep(longerThanAnyPause);
    expect([inputs.haveChanged, editor.onChange.mock.calls, editor.runs()]).toEqual([false, [], 2]);
    expect(await editor.render()).toBe(quick);
  });

  test.each([
    ['prints something else', `echo 'apiVersion: v1\nkind: Other\nmetadata: { name: a }'; exit`, 'Other'],
    ['fails', 'echo cycle detected >&2; exit 1', 'cycle'],
  ])('takes a value back when kustomize %s', async (_, misbehaviour, outcome) => {
    const flag = folderWith({})('flag');
    const editor = editorWith(repository, `if [ -e '${flag}' ]; then ${misbehaviour}; fi`);
    await editor.render();
    writeFileSync(flag, '');
    editor.type('patch.yaml', patch('replicas: 3'));
    const inputs = new Inputs();
    expect(webIn(await editor.render('', inputs)).object.spec.replicas).toBe(3);
    await eventually(() => expect(editor.onChange).toHaveBeenCalledOnce());
    expect(inputs.haveChanged).toBe(true);
    const corrected = editor.render().then(({ objects }) => objects[0].object.kind);
    expect(await corrected.catch(({ message }) => message)).toContain(outcome);
  });
});
