/** Without the lines that are only a comment. */
export function withoutCommentLines(text: string): string {
  return text.replace(/^[ \t\ufeff]*#.*/gm, '');
}
