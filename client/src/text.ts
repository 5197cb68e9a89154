// Names from a cluster or a file stay text in each of VS Code's little markups.

/** For the status bar and quick picks, where `$(name)` is an icon. */
export function labelText(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ').replaceAll('$(', '\\$(');
}

/** For notifications, where `[text](command:...)` is a link that runs a command. */
export function noticeText(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ').replaceAll('](', '] (');
}

/** One line of comment in a YAML document. */
export function commentOf(text: string): string {
  return `# ${text.replace(/[\p{Cc}\u2028\u2029]/gu, ' ')}\n`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** "shop in blog". */
export function releaseLabel({ name, namespace }: { name?: string; namespace?: string } = {}): string {
  return [name, namespace].filter(Boolean).join(' in ');
}
