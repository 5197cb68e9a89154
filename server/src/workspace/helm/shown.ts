import { Failure } from '../../core/failure';
import { printYaml } from '../../core/manifest/print';
import { readManifests } from '../../core/manifest/read';
import { splitDocuments } from '../../core/manifest/split';
import { holdsSecrets, mentionsSecret, redact } from '../../core/secrets';
import { concealed, secretsWithin } from '../../core/sets/concealed';
import { asWritten, notRendered, type Rendered, type RenderedObject, type Shown } from '../../core/sets/rendered';
import { plainText } from '../../core/text/escape';
import type { RenderedChart } from './rendered';

/** A chart's output as a document shows it. The text hides Secrets' values, while the real ones are checked. */
export function shownIn(name: string, chart: RenderedChart | Failure): Rendered {
  if (chart instanceof Failure) return failureShownIn(name, chart);
  const { secrets = [], analysis } = chart;
  const { output } = analysis;
  const byObject = new Map(chart.objects.map((rendered) => [rendered.object, rendered]));
  const templates: Shown['templates'] = [];
  const real: RenderedObject[] = [];
  const unread = [];
  let text = '';

  for (const { start: from, end: to } of splitDocuments(output.syntax.text)) {
    const isHere = ({ span }: { span: { start: number } }): boolean => from <= span.start && span.start < to;
    const members = output.syntax.manifests.filter(isHere).flatMap(({ object }) => byObject.get(object) ?? []);
    const unreadable = output.syntax.unreadable.filter(isHere);
    if (members.length + unreadable.length === 0) continue;

    const original = output.syntax.text.slice(from, to).replace(/^---.*\n/, '');
    const heading = `${plainText(/^# Source: .*/m.exec(original)?.[0] ?? '#')}\n`;
    const mustHide =
      unreadable.length > 0 ||
      mentionsSecret(original) ||
      secrets.some((secret) => original.includes(secret)) ||
      members.some(({ object }) => holdsSecrets(object) || secretsWithin([object], secrets).length > 0);
    const reprinted = (): string =>
      heading +
      members.map(({ object }) => printYaml(concealed(redact(object), secretsWithin([object], secrets)))).join('---\n');
    const start = text.length + '---\n'.length;
    text += `---\n${mustHide ? reprinted() : `${original.trimEnd()}\n`}`;

    const span = { start, end: start + heading.length - 1 };
    const file = chart.templates.fileAt(from);
    if (file) templates.push({ file, span });
    real.push(...members);
    unread.push(...unreadable.map(({ message }) => ({ message, anchor: span })));
  }

  const printed = asWritten(name, readManifests(text));
  const objects = printed.objects.map((each, index) => ({
    ...real[index],
    ...each,
    object: real[index]?.object ?? each.object,
    relatedTo: undefined,
  }));
  return {
    objects,
    problems: unread.map((problem) => ({ ...problem, file: name, text })),
    secrets,
    shown: { text, templates },
    objectsFrom: (file) => (file === name ? objects : []),
    fieldsAt: (file, offset) =>
      printed.fieldsAt(file, offset).map((field) => ({
        ...field,
        rendered: objects[printed.objects.indexOf(field.rendered)] ?? field.rendered,
      })),
  };
}

function failureShownIn(name: string, { message }: Failure): Rendered {
  const lead = 'Not checked';
  const text = `# ${lead}: ${plainText(message)}\n`;
  const anchor = { start: '# '.length, end: '# '.length + lead.length };
  return { ...notRendered([{ message, file: name, text, anchor }]), shown: { text, templates: [] } };
}
