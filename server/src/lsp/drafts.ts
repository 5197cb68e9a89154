import path from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { displayForm } from '../core/blame/display';
import { Failure } from '../core/failure';
import type { ManifestFile } from '../core/manifest/manifest';
import { printYaml } from '../core/manifest/print';
import { type ChartView, viewChart } from '../engine/chart-view';
import { Companions } from '../engine/companions';
import { failedSource, type FileRules, noRules, plainSource, type Source } from '../engine/source';
import type { Reading, Workbench } from '../engine/workbench';
import { type ChartTarget, type LiveTarget, schemes } from '../protocol';
import type { Session } from './session';
import { nameOf, schemeOf, targetOf } from './uris';
import type { Draft } from './view';

/** Reads each kind of document that an editor can open: a file, an untitled one, a live object, a rendered chart. */
export class Drafts {
  private readonly charts = new Map<string, ChartView>();

  constructor(
    private readonly session: Session,
    private readonly workbench: Workbench,
  ) {}

  async of(document: TextDocument, parsed: ManifestFile): Promise<Draft> {
    const name = nameOf(document.uri);
    const reading = await this.read(name, document.uri, parsed);
    const { subjects, rules, isLive } = reading.source;
    const isWholeFile = path.isAbsolute(name) && !reading.overlay;
    const [link, siblings] = await Promise.all([
      subjects.length === 0
        ? undefined
        : isLive
          ? this.session.linkTo((targetOf(name) as LiveTarget).origin)
          : this.session.link(name, rules),
      subjects.length > 0 && isWholeFile ? this.workbench.companionsOf(name) : [],
    ]);
    const companions = new Companions([...siblings, ...subjects.map(({ object }) => object)]);
    const fartherCompanions = (): Promise<Companions> => this.workbench.allCompanions();
    const options = {
      ...this.session.settle(reading.source),
      companions,
      fartherCompanions,
      declared: this.workbench.declared(),
    };
    return { ...reading, name, document, parsed, link, options };
  }

  /** The text of one of our read-only documents. */
  async content(uri: string): Promise<string> {
    if (schemeOf(uri) === schemes.live) {
      const { origin, object } = targetOf(uri) as LiveTarget;
      const engine = await this.session.engineAt(origin);
      return printYaml(displayForm((await engine.inspect(await engine.addressOf(object))).live));
    }
    this.charts.delete(uri);
    if (!this.session.isTrusted) throw new Failure('render', 'Helm does not run until you trust this workspace.');
    const { chart, release, namespace, values = [] } = targetOf(uri) as ChartTarget;
    const rules = await this.chartRules(chart);
    const inUse = namespace ?? (await this.namespaceOf(chart, rules));
    const view = await viewChart(
      uri,
      chart,
      { ...rules, namespace: inUse, helm: { release, values } },
      this.session.options.env,
    );
    this.charts.set(uri, view);
    return view.text;
  }

  async chartOf(uri: string): Promise<ChartTarget> {
    if (schemeOf(uri) === schemes.chart) return targetOf(uri) as ChartTarget;
    const role = await this.workbench.roleOf(nameOf(uri));
    if (!('chart' in role)) throw new Failure('not-found', 'This file is not part of a Helm chart. Open one that is.');
    const { helm, namespace } = await this.chartRules(role.chart);
    return { chart: role.chart, namespace, ...helm };
  }

  /** The namespace that a chart's release is in. */
  async namespaceOf(chart: string, rules: FileRules): Promise<string | undefined> {
    const { namespace } = this.session.settle({ rules });
    if (namespace) return namespace;
    const { engine } = await this.session.link(chart, rules);
    return engine instanceof Failure ? undefined : engine.source.defaultNamespace;
  }

  templatesOf(uri: string): ChartView['templates'] {
    return this.charts.get(uri)?.templates ?? [];
  }

  forget(uri: string): void {
    this.charts.delete(uri);
  }

  private async read(name: string, uri: string, parsed: ManifestFile): Promise<Reading> {
    if (path.isAbsolute(name)) {
      const { overlays = [], remoteBases = false } = this.session.settings;
      return this.workbench.read(name, parsed, {
        mayRunPrograms: this.session.isTrusted,
        allowRemote: remoteBases,
        overlays,
      });
    }
    if (schemeOf(uri) === schemes.chart) {
      const view = this.charts.get(uri);
      return { source: view?.text === parsed.text ? view.source : failedSource([]) };
    }
    const source = plainSource(name, parsed, noRules);
    return { source: schemeOf(uri) === schemes.live ? asLive(source, uri, parsed.text) : source };
  }

  private async chartRules(chart: string): Promise<FileRules> {
    const rules = await this.workbench.rulesOf(chart);
    if ('mistakes' in rules)
      throw new Failure('config', `Mend .kube-ownership.yaml first: ${rules.mistakes[0]?.message ?? ''}`);
    return rules;
  }
}

/** While the text only says why the object cannot be shown, it is still followed, so that it shows once it can. */
function asLive(source: Source, uri: string, text: string): Source {
  const { apiVersion, kind, ...metadata } = (targetOf(uri) as LiveTarget).object;
  const standIn = {
    object: { apiVersion, kind, metadata },
    file: uri,
    locate: () => ({ file: uri, text, anchor: { start: 0, end: 0 } }),
  };
  return { ...source, subjects: source.subjects.length > 0 ? source.subjects : [standIn], isLive: true };
}
