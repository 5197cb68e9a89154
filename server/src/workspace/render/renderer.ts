import pLimit from 'p-limit';
import { asFailure } from '../../core/failure';
import { Cache, type Inputs, Revision } from '../../core/revisions';
import { notRendered, type Rendered, together, wholeOf } from '../../core/sets/rendered';
import { type ApplySet, declarationOf, type HelmStep, type RenderStep } from '../apply-set';
import type { Files } from '../files';
import type { RenderedChart } from '../helm/rendered';
import type { ChartRenderer } from '../helm/renderer';
import { type Upgrade, withoutCluster } from '../helm/upgrade';
import type { Amendment } from '../kustomize/amendment';
import type { Overlays } from '../kustomize/overlays';
import type { Manifests } from '../manifests';
import { renderFiles, renderText } from './plain';

/** What the user allows a render to do. */
export interface Permissions {
  allowRemote: boolean;
}

const programsAtOnce = 4;

/** Runs the steps of sets. A step's inputs are the files that it read, whatever their type. */
export class Renderer {
  private readonly steps = new Cache<Promise<Rendered>>();
  private readonly running = pLimit(programsAtOnce);
  private overlays?: Promise<Overlays>;
  private charts?: Promise<ChartRenderer>;

  /** A step that has failed, perhaps for want of a program, is run again when `retry` advances. */
  constructor(
    private readonly files: Files,
    private readonly manifests: Manifests,
    private readonly env: NodeJS.ProcessEnv,
    private readonly onChange: () => void,
    private readonly retry = new Revision(),
    private readonly present?: Renderer,
  ) {}

  /** What cannot be rendered is a problem of the result. */
  async render(set: ApplySet, permissions: Permissions, inputs: Inputs): Promise<Rendered> {
    const failed = async (error: unknown): Promise<Rendered> => {
      const { message } = asFailure(error);
      return notRendered([{ ...wholeOf(await declarationOf(set, this.files.reader(inputs))), message }]);
    };
    const renderStep = (step: RenderStep): Promise<Rendered> =>
      step.type === 'helm'
        ? this.renderChart(step, withoutCluster, inputs)
        : this.renderStep(step, permissions, inputs);
    const parts = await Promise.all(set.steps.map((step) => renderStep(step).catch(failed)));
    return parts.length === 1 && parts[0] ? parts[0] : together(parts);
  }

  /** A folder as a controller builds it. Rejects with a Failure where there is no output, and no line to blame. */
  async renderAmended(
    folder: string,
    amendment: Amendment,
    permissions: Permissions,
    inputs: Inputs,
  ): Promise<Rendered> {
    return (await this.loadOverlays())
      .render(folder, this.files.reader(inputs), permissions, amendment)
      .catch((error: unknown) => {
        inputs.add(this.retry);
        throw error;
      });
  }

  /** Rejects with a Failure where the chart does not render. */
  async renderChart(step: HelmStep, upgrade: Upgrade, inputs: Inputs): Promise<RenderedChart> {
    const { files, env, running, retry, onChange } = this;
    this.charts ??= import('../helm/renderer').then(
      ({ ChartRenderer }) => new ChartRenderer({ files, env, running, retry, onChange }),
    );
    return (await this.charts).render(step, upgrade, inputs);
  }

  /** Rejects with a Failure where the step gives nothing at all. */
  private renderStep(step: Exclude<RenderStep, HelmStep>, permissions: Permissions, inputs: Inputs): Promise<Rendered> {
    return this.steps.get(JSON.stringify([step, permissions]), inputs, (own) =>
      this.run(step, permissions, own).catch((error: unknown) => {
        own.add(this.retry);
        throw error;
      }),
    );
  }

  private async run(
    step: Exclude<RenderStep, HelmStep>,
    { allowRemote }: Permissions,
    inputs: Inputs,
  ): Promise<Rendered> {
    switch (step.type) {
      case 'files':
        return renderFiles(step, this.manifests, this.files.reader(inputs));
      case 'text':
        return renderText(step, this.manifests, this.files.reader(inputs));
      case 'kustomize':
        return (await this.loadOverlays()).render(step.folder, this.files.reader(inputs), { allowRemote });
    }
  }

  private loadOverlays(): Promise<Overlays> {
    const { env, running: limit, onChange } = this;
    return (this.overlays ??= import('../kustomize/overlays').then(
      async ({ Overlays }) => new Overlays({ env, limit, onChange, present: await this.present?.loadOverlays() }),
    ));
  }
}
