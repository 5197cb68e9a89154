const slips: ((line: string) => string[])[] = [
  () => [],
  (line) => [line, line],
  (line) => [` ${line}`],
  (line) => [`  ${line}`],
  (line) => [`    ${line}`],
  (line) => [line.replace(/^ {1,2}/, '')],
  (line) => [line.replace(/^ +/, '\t')],
  (line) => [`# ${line}`],
  (line) => [line.replace(': ', ':')],
  (line) => [line.replace(': ', '=')],
  (line) => [line.replace('=', ': ')],
  (line) => [line.replace('=', '')],
  (line) => [line.replace(/[:=] ?(?=\S)/, '$&"')],
  (line) => [line.replace(/[:=] ?(?=\S)/, '$&*')],
  (line) => [line.replace(/: (.+)/, ': {$1}')],
  (line) => [line.replace(/: (.+)/, ': !!int $1')],
  (line) => [line, '---'],
  (line) => [`    ${line.replace(': ', ':')}`],
  (line) => [`${line.replace(': ', ':')}: rw`],
  (line) => [`${line.trimStart().replace(': ', '=')}: rw`],
];
const blockSlips = ['  ', '    ', '      ', '# '];

/** Every text that one slip makes of this one: on a line, or on a line and all that is nested below it. */
export function damagedForms(text: string): string[] {
  const lines = text.split('\n');
  const depth = (line: string) => line.search(/\S|$/);
  const forms = lines.flatMap((line, at) => {
    const end = lines.findIndex((next, index) => index > at && depth(next) <= depth(line));
    const block = lines.slice(at, end);
    return [
      ...slips.map((slip) => lines.toSpliced(at, 1, ...slip(line))),
      ...blockSlips.map((lead) => lines.toSpliced(at, block.length, ...block.map((one) => lead + one))),
    ];
  });
  return [...new Set(forms.map((form) => form.join('\n')))];
}
