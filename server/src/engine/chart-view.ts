import { asFailure, Failure } from '../core/failure';
import type { Span } from '../core/manifest/manifest';
import { printYaml } from '../core/manifest/print';
import { readManifests } from '../core/manifest/read';
import { splitDocuments } from '../core/manifest/split';
import { holdsSecrets, mentionsSecret, redact } from '../core/secrets';
import { plainText } from '../core/text/escape';

import { type Subject, subjectsOf } from '../workspace/subject';
import { failedSource, type FileRules, problem, releaseIn, renderRelease, type Source } from './source';

/** A rendered chart as the editor shows it. The text hides Secrets' values, while the real ones are checked. */
export interface ChartView {
  text: string;
  source: Source;
  templates: { file: string; span: Span }[];
}

export async function viewChart(
  name: string,
  chart: string,
  rules: FileRules,
  env: NodeJS.ProcessEnv,
): Promise<ChartView> {
  const rendered = await renderRelease(chart, rules, env).catch(asFailure);
  if (rendered instanceof Failure) {
    const text = `# Not checked: ${plainText(rendered.message)}\n`;
    return {
      text,
      source: failedSource([problem(rendered.message, name, text, { start: 2, end: 13 })]),
      templates: [],
    };
  }
  const templates: ChartView['templates'] = [];
  const objects: Subject['object'][] = [];
  const unread: { message: string; span: Span }[] = [];
  let text = '';

  for (const document of splitDocuments(rendered.text)) {
    const original = rendered.text.slice(document.start, document.end).replace(/^---.*\n/, '');
    const { manifests, unreadable } = readManifests(original);
    if (manifests.length + unreadable.length === 0) continue;
    const heading = `${plainText(/^# Source: .*/m.exec(original)?.[0] ?? '#')}\n`;
    const mustHide =
      unreadable.length > 0 || mentionsSecret(original) || manifests.some(({ object }) => holdsSecrets(object));
    const start = text.length + '---\n'.length;
    text += `---\n${mustHide ? heading + manifests.map(({ object }) => printYaml(redact(object))).join('---\n') : `${original.trimEnd()}\n`}`;

    const span = { start, end: start + heading.length - 1 };
    const file = rendered.templateAt(document.start);
    if (file) templates.push({ file, span });
    objects.push(...manifests.map(({ object }) => object));
    unread.push(...unreadable.map(({ message }) => ({ message, span })));
  }

  const shown = readManifests(text);
  const subjects = subjectsOf(name, shown).map((subject, i) => ({ ...subject, object: objects[i] ?? subject.object }));
  const source: Source = {
    name: chart,
    subjects,
    problems: unread.map(({ message, span }) => problem(message, name, text, span)),
    rules,
    release: releaseIn(rules),
    at: (_file, offset) =>
      subjects.flatMap((subject, i) => {
        const place = shown.manifests[i]?.pointerAt(offset);
        return place ? { subject, ...place } : [];
      }),
  };
  return { text, source, templates };
}
