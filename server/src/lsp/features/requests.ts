import { Failure } from '../../core/failure';
import { equal } from '../../core/json';
import { idOf, type KubeObject, type ObjectId } from '../../core/object';
import { plainText } from '../../core/text/escape';
import { truncate } from '../../core/text/phrases';
import {
  blameLines,
  isSetRefused,
  objectsWrittenIn,
  type Preview,
  previewOf,
  previewOfRemoval,
  previewOfSet,
  provenanceOf,
} from '../../engine';
import { changesUri } from '../../protocol';
import type { ServerContext } from '../context';
import { onRequest } from '../messages';
import type { View } from '../open-file';
import { documentIdOf } from '../uris';

export function registerRequests({ connection, engine, files }: ServerContext): void {
  const viewOf = async (uri: string): Promise<View> => {
    const view = await files.get(uri)?.view();
    if (!view) throw new Failure('not-found', 'The file is no longer open.');
    return view;
  };

  onRequest(connection, 'kubeOwnership/contexts', () => {
    const known = engine.contexts();
    if (known instanceof Failure) throw known;
    return { current: known.currentContext, contexts: known.contexts };
  });
  onRequest(connection, 'kubeOwnership/reconnect', async () => {
    engine.disconnect();
    await engine.refresh('thorough');
    files.startOver();
    return null;
  });
  onRequest(connection, 'kubeOwnership/content', ({ uri }) => engine.contentOf(documentIdOf(uri)));
  onRequest(connection, 'kubeOwnership/chartOf', async ({ uri }) => {
    const { name, chart } = documentIdOf(uri);
    return chart ?? engine.chartOf(name);
  });
  onRequest(connection, 'kubeOwnership/blame', async ({ uri, withParents = false }) =>
    (await blameLines(await viewOf(uri), withParents)).map(({ line, managers }) => ({
      line,
      managers: managers.map(({ name, label }) => ({ name, label: plainText(truncate(label, 40)) })),
    })),
  );
  onRequest(connection, 'kubeOwnership/checkWorkspace', async (params, signal) => {
    await files.refresh('thorough');
    return files.workspaceCheck.start(params.workDoneToken, signal);
  });
  onRequest(connection, 'kubeOwnership/changes/follow', ({ isShown }) => {
    files.changes.follow(isShown);
    return null;
  });
  onRequest(connection, 'kubeOwnership/objectAt', async ({ uri, line }) => {
    const view = await viewOf(uri);
    const objects = objectsWrittenIn(view);
    const object = objects.findLast(({ start }) => view.lines.positionAt(start).line <= line) ?? objects[0];
    const templated = view.objects.find(({ rendered }) => rendered.file === view.name);
    return object?.id ?? (templated ? idOf(templated.manifest) : null);
  });
  onRequest(connection, 'kubeOwnership/preview', async ({ uri, object, set }) => {
    if (uri === changesUri) return files.changes.previewOf({ uri, object, set });
    const view = await viewOf(uri);
    const provenance = provenanceOf(view);
    if (object) {
      const { action, refused, before, after, afterLabel } = previewIn(view, object);
      return { action, refused, before, after, afterLabel, provenance };
    }
    if (view.obstacle) throw new Failure('not-found', view.obstacle);
    const shown = set ? view.otherResults.find(({ key }) => key === set.key) : view;
    if (!shown) throw new Failure('not-found', 'The file no longer bears on this set.');
    const { before, after } = previewOfSet(shown);
    const event = shown.loaded?.declaration ? 'sync' : 'upgrade';
    const refused = isSetRefused(shown);
    const afterLabel = refused ? `refused; shown as if the ${event} went through` : `after the ${event}`;
    return { action: before === after ? 'none' : 'update', refused, before, after, afterLabel, provenance };
  });
}

function previewIn({ objects, removals }: View, id: ObjectId): Preview {
  const isIt = (object: KubeObject): boolean => equal({ ...idOf(object) }, { ...id });
  const removal = removals.find(({ live }) => isIt(live));
  if (removal) return previewOfRemoval(removal);
  const result = objects.find(({ manifest }) => isIt(manifest));
  const preview = result && previewOf(result);
  if (preview) return preview;
  const obstacle = result?.findings.find(({ code }) => code === 'rejected' || code === 'unchecked');
  throw new Failure('not-found', obstacle?.message ?? `The file no longer has a readable ${id.kind} ${id.name}.`);
}
