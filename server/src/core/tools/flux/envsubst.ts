import { Failure } from '../../failure';

// Flux's dialect of shell expansion. Only `${…}` counts, `$$` is a dollar, and every kind of default is `:-`.

/** Is given a variable's name and what the expression makes of a value. Returns the text to put in its place. */
export type Expand = (name: string, evaluate: (value: string) => string) => string;

interface Reading {
  text: string;
  end: number;
}

export function envsubst(text: string, expand: Expand): string {
  return readUntil(text, 0, '', expand).text;
}

function readUntil(text: string, start: number, stops: string, expand: Expand): Reading {
  let [read, at] = ['', start];
  while (at < text.length && !stops.includes(text.charAt(at))) {
    if (text.startsWith('${', at)) {
      const expression = readExpression(text, at + 2, expand);
      [read, at] = [read + expression.text, expression.end];
      continue;
    }
    const isEscape =
      stops === '' ? text.startsWith('$$', at) : stops.includes('/') && /^\\[/\\]/.test(text.slice(at, at + 2));
    read += text.charAt(isEscape ? ++at : at);
    at++;
  }
  return { text: read, end: at };
}

function readExpression(text: string, start: number, expand: Expand): Reading {
  const head = /(#?)(\w+)(:[=?+-]|=|\^\^?|,,?|##?|%%?|\/[/#%]?|:|)/y;
  head.lastIndex = start;
  const [, length, name, operator = ''] = head.exec(text) ?? [];
  const hasTwo = operator === ':' || operator.startsWith('/');
  const first = readUntil(text, head.lastIndex, hasTwo ? `}${operator.charAt(0)}` : '}', expand);
  const second = text[first.end] === '}' ? undefined : readUntil(text, first.end + 1, '}', expand);
  const end = (second ?? first).end;
  if (!name || text[end] !== '}' || (operator === '' && first.text !== ''))
    throw new Failure('render', 'Flux cannot read a ${…} in this object. If it is not meant for Flux, write it $${…}.');
  const evaluate = (value: string): string =>
    length ? String(Buffer.byteLength(value)) : applied(operator, value, first.text, second?.text);
  return { text: expand(name, evaluate), end: end + 1 };
}

function applied(operator: string, value: string, first: string, second: string | undefined): string {
  switch (operator) {
    case '':
      return value;
    case '^':
      return value.charAt(0).toUpperCase() + value.slice(1);
    case ',':
      return value.charAt(0).toLowerCase() + value.slice(1);
    case '^^':
      return value.toUpperCase();
    case ',,':
      return value.toLowerCase();
    case ':':
      return value.slice(Number(first)).slice(0, second === undefined ? undefined : Number(second));
    case '/':
      return value.replace(first, () => second ?? '');
    case '//':
      return value.replaceAll(first, () => second ?? '');
    case '/#':
      return value.startsWith(first) ? (second ?? '') + value.slice(first.length) : value;
    case '/%':
      return value.endsWith(first) ? value.slice(0, value.length - first.length) + (second ?? '') : value;
    default:
      return /^[#%]/.test(operator) ? trimmed(value, first, operator) : value || first;
  }
}

/** `#` takes a pattern off the front, and `%` off the end. Doubled, they take as much as they can. */
function trimmed(value: string, pattern: string, operator: string): string {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  const glob = new RegExp(`^${source}$`, 's');
  const lengths = Array.from({ length: value.length }, (_, index) => index + 1);
  const isFront = operator.startsWith('#');
  const fitting = lengths.filter((length) => glob.test(isFront ? value.slice(0, length) : value.slice(-length)));
  const taken = (operator.length === 2 ? fitting.at(-1) : fitting[0]) ?? 0;
  return isFront ? value.slice(taken) : value.slice(0, value.length - taken);
}
