const label = /^[a-z\d]([a-z\d-]*[a-z\d])?$/;
const word = /^[a-z\d]([\w.-]*[a-z\d])?$/i;

export function isDnsLabel(text: string): boolean {
  return text.length <= 63 && label.test(text);
}

/** The older kind of DNS label, which begins with a letter. */
export function isLetterLabel(text: string): boolean {
  return isDnsLabel(text) && /^[a-z]/.test(text);
}

export function isSubdomain(text: string): boolean {
  return text.length <= 253 && text.split('.').every((part) => label.test(part));
}

export function isLabelValue(text: string): boolean {
  return text === '' || (text.length <= 63 && word.test(text));
}

/** The key of a label: a name, with or without a domain and a slash before it. */
export function isQualifiedName(text: string): boolean {
  const slash = text.indexOf('/');
  const name = text.slice(slash + 1);
  return name !== '' && isLabelValue(name) && (slash < 0 || isSubdomain(text.slice(0, slash)));
}
