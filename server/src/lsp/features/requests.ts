import { Failure } from '../../core/failure';
import { equal } from '../../core/json';
import { idOf } from '../../core/object';
import { previewOf } from '../../engine/preview';
import type { ServerContext } from '../context';
import { onRequest } from '../messages';
import { objectsIn, type View } from '../view';
import { blameLines } from './attributions';
import { checkWorkspace } from './check-workspace';

export function registerRequests(context: ServerContext): void {
  const { connection, session, files } = context;
  const viewOf = async (uri: string): Promise<View> => {
    const view = await files.get(uri)?.view();
    if (!view) throw new Failure('not-found', 'The file is no longer open.');
    return view;
  };

  onRequest(connection, 'kubeOwnership/contexts', () => {
    const known = session.contexts();
    if (known instanceof Failure) throw known;
    return { current: known.currentContext, contexts: known.contexts };
  });
  onRequest(connection, 'kubeOwnership/reconnect', () => {
    session.disconnect();
    files.startOver();
    return null;
  });
  onRequest(connection, 'kubeOwnership/content', ({ uri }) => files.drafts.content(uri));
  onRequest(connection, 'kubeOwnership/chartOf', ({ uri }) => files.drafts.chartOf(uri));
  onRequest(connection, 'kubeOwnership/blame', async ({ uri }) => blameLines(await viewOf(uri)));
  onRequest(connection, 'kubeOwnership/checkWorkspace', (params, signal) =>
    checkWorkspace(context, params.workDoneToken, signal),
  );

  onRequest(connection, 'kubeOwnership/objectAt', async ({ uri, line }) => {
    const view = await viewOf(uri);
    const objects = objectsIn(view);
    const object = objects.findLast(({ start }) => view.document.positionAt(start).line <= line) ?? objects[0];
    return object ? idOf(object.assessment.manifest) : null;
  });
  onRequest(connection, 'kubeOwnership/preview', async ({ uri, object }) => {
    const { review } = await viewOf(uri);
    const assessment = [...review.assessments.values()].find(({ manifest }) =>
      equal({ ...idOf(manifest) }, { ...object }),
    );
    const preview = assessment && previewOf(assessment);
    if (preview) return preview;
    const obstacle = assessment?.findings.find(({ code }) => code === 'rejected' || code === 'unchecked');
    throw new Failure(
      'not-found',
      obstacle?.message ?? `The file no longer has a readable ${object.kind} ${object.name}.`,
    );
  });
}
