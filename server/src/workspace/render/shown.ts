import { Failure } from '../../core/failure';
import type { Span } from '../../core/manifest/manifest';
import { printYaml } from '../../core/manifest/print';
import { readManifests } from '../../core/manifest/read';
import { splitDocuments } from '../../core/manifest/split';
import type { KubeObject } from '../../core/object';
import { holdsSecrets, mentionsSecret, redact } from '../../core/secrets';
import { asWritten, notRendered, type Rendered, type Shown } from '../../core/sets/rendered';
import { plainText } from '../../core/text/escape';
import type { RenderedChart } from '../helm';

/** A chart's output as a document shows it. The text hides Secrets' values, while the real ones are checked. */
export function shownIn(name: string, output: RenderedChart | Failure): Rendered {
  if (output instanceof Failure) return failureShownIn(name, output);
  const templates: Shown['templates'] = [];
  const real: KubeObject[] = [];
  const unread: { message: string; anchor: Span }[] = [];
  let text = '';

  for (const document of splitDocuments(output.text)) {
    const original = output.text.slice(document.start, document.end).replace(/^---.*\n/, '');
    const { manifests, unreadable } = readManifests(original);
    if (manifests.length + unreadable.length === 0) continue;
    const heading = `${plainText(/^# Source: .*/m.exec(original)?.[0] ?? '#')}\n`;
    const mustHide =
      unreadable.length > 0 || mentionsSecret(original) || manifests.some(({ object }) => holdsSecrets(object));
    const start = text.length + '---\n'.length;
    text += `---\n${mustHide ? heading + manifests.map(({ object }) => printYaml(redact(object))).join('---\n') : `${original.trimEnd()}\n`}`;

    const span = { start, end: start + heading.length - 1 };
    const file = output.templateAt(document.start);
    if (file) templates.push({ file, span });
    real.push(...manifests.map(({ object }) => object));
    unread.push(...unreadable.map(({ message }) => ({ message, anchor: span })));
  }

  const printed = asWritten(name, readManifests(text));
  const objects = printed.objects.map((each, index) => ({ ...each, object: real[index] ?? each.object }));
  return {
    objects,
    problems: unread.map((problem) => ({ ...problem, file: name, text })),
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
