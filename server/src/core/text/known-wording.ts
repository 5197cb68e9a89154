/**
 * A part of another program's message that is known to hold no Secret's value: a pattern whose match is quoted, or one
 * with a sentence of our own, in which `$1` stands for its first group. A pattern has no room for arbitrary text.
 */
export type Wording = RegExp | readonly [pattern: RegExp, sentence: string];

/** What the first wording that fits says. The rest of the message is dropped, since it can quote anything. */
export function knownWording(message: string, wordings: readonly Wording[]): string | undefined {
  for (const wording of wordings) {
    const [pattern, sentence] = wording instanceof RegExp ? [wording, '$0'] : wording;
    const match = pattern.exec(message);
    if (match) return sentence.replace(/\$(\d)/g, (_, group: string) => match[Number(group)] ?? '');
  }
  return undefined;
}
