import type { Connection, Diagnostic } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { groupBy } from '../core/maps';
import { idOf, type ObjectId } from '../core/object';
import { plainText } from '../core/text/escape';
import { findingsToShow, identityOf, type PlacedFinding } from '../engine';
import { diagnosticMaker } from './diagnostics';
import type { View } from './open-file';
import { uriOf } from './uris';

interface Notice extends Pick<PlacedFinding, 'code' | 'message' | 'file' | 'text' | 'from'> {
  diagnostic: Diagnostic;
  /** The set and the object that it is about. */
  topic: string;
}

/** What one check has to say, by file. */
interface Post {
  notices: ReadonlyMap<string, Notice[]>;
  /** What it has checked, with or without a finding. */
  topics: ReadonlySet<string>;
  /** The version of the open document that it is about. */
  version?: number;
}

/** The one subject of all the objects that have left a set. */
const removals = '<removals>';

/**
 * Publishes the findings of several checks side by side: each open file's, which can reach into other files, and the
 * workspace's. Where two have checked the same object of the same set, the one nearer to the file speaks for both.
 */
export class DiagnosticsBoard {
  private readonly ofOpenFiles = new Map<string, Post>();
  private ofWorkspace?: Post;
  private readonly published = new Map<string, string>();

  constructor(
    private readonly connection: Connection,
    private readonly openDocument: (name: string) => TextDocument | undefined,
  ) {}

  show(view: View, hasOwnInterface: boolean): void {
    const { name, loaded, version, otherResults } = view;
    const topics = new Set(
      [view, ...otherResults].flatMap(({ loaded: set, objects, hasInventory }) => {
        const subjects = [name, ...objects.map(({ manifest }) => idOf(manifest)), ...(hasInventory ? [removals] : [])];
        return subjects.map((subject) => topicOf(set?.label.key, subject));
      }),
    );
    const notices = noticesOf(
      findingsToShow(view, hasOwnInterface),
      diagnosticMaker(loaded?.rendered.shown?.templates),
    );
    this.replace(name, { notices, topics, version });
  }

  /** In place of a result, for a check that has gone wrong. */
  showFault(name: string, version: number, finding: PlacedFinding): void {
    this.replace(name, { notices: noticesOf([finding], diagnosticMaker()), topics: new Set(), version });
  }

  remove(name: string): void {
    this.replace(name, undefined);
  }

  showWorkspace(findings: readonly PlacedFinding[]): void {
    const before = this.ofWorkspace;
    this.ofWorkspace = { notices: noticesOf(findings, diagnosticMaker()), topics: new Set() };
    this.publishAll(filesIn(before, this.ofWorkspace));
  }

  clear(): void {
    this.ofWorkspace = undefined;
    this.ofOpenFiles.clear();
    for (const name of [...this.published.keys()]) this.send(name, []);
  }

  private replace(name: string, post: Post | undefined): void {
    const before = this.ofOpenFiles.get(name);
    if (post) this.ofOpenFiles.set(name, post);
    else this.ofOpenFiles.delete(name);
    const isTakenOver = ({ topic }: Notice): boolean =>
      Boolean(before?.topics.has(topic)) !== Boolean(post?.topics.has(topic));
    const uncovered = [...(this.ofWorkspace?.notices ?? [])].filter(([, notices]) => notices.some(isTakenOver));
    this.publishAll([name, ...filesIn(before, post), ...uncovered.map(([file]) => file)]);
  }

  private publishAll(names: readonly string[]): void {
    for (const name of new Set(names)) {
      const open = this.openDocument(name);
      const own = this.ofOpenFiles.get(name);
      // An open file's own result for this text is on its way.
      if (open && own?.version !== open.version) continue;
      this.send(name, namingSets(this.noticesFor(name, own, open?.getText())));
    }
  }

  private noticesFor(name: string, own: Post | undefined, text: string | undefined): Notice[] {
    const posts = new Set([own, ...this.ofOpenFiles.values(), this.ofWorkspace].filter((post) => post !== undefined));
    const nearer: Post[] = [];
    const shown: Notice[] = [];
    for (const post of posts) {
      // Only the check of a whole workspace sees that another set's files claim an object.
      const isSpokenFor = ({ code, topic }: Notice): boolean =>
        code === 'claimed-twice' && post === this.ofWorkspace
          ? shown.some((other) => other.code === code && other.topic === topic)
          : nearer.some(({ topics }) => topics.has(topic));
      // A finding on a whole file comes without a text, and fits any.
      const isCurrent = (notice: Notice): boolean =>
        post === own || text === undefined || [text, ''].includes(notice.text);
      shown.push(...(post.notices.get(name) ?? []).filter((notice) => isCurrent(notice) && !isSpokenFor(notice)));
      nearer.push(post);
    }
    return shown;
  }

  private send(name: string, diagnostics: readonly Diagnostic[]): void {
    const open = this.openDocument(name);
    const distinct = new Map(diagnostics.map((each) => [JSON.stringify(each), each]));
    const fingerprint = `${open?.version ?? ''}${[...distinct.keys()].join()}`;
    if (fingerprint === (this.published.get(name) ?? '')) return;
    if (fingerprint) this.published.set(name, fingerprint);
    else this.published.delete(name);
    const uri = open?.uri ?? uriOf(name);
    void this.connection.sendDiagnostics({ uri, version: open?.version, diagnostics: [...distinct.values()] });
  }
}

function noticesOf(
  findings: readonly PlacedFinding[],
  convert: (finding: PlacedFinding) => Diagnostic,
): Post['notices'] {
  const notices = findings.map((finding): Notice => {
    const { code, message, file, text, from, object, result } = finding;
    const subject = object && !result ? removals : (object ?? file);
    return { code, message, file, text, from, diagnostic: convert(finding), topic: topicOf(from?.key, subject) };
  });
  return groupBy(notices, ({ file }) => file);
}

/** What is about no object is about its file. */
function topicOf(setKey: string | undefined, subject: ObjectId | string): string {
  return `${setKey ?? ''}\0${typeof subject === 'string' ? subject : identityOf(subject)}`;
}

function filesIn(...posts: (Post | undefined)[]): string[] {
  return posts.flatMap((post) => [...(post?.notices.keys() ?? [])]);
}

/** Where a line has findings of several sets, each says which it is about. */
function namingSets(notices: readonly Notice[]): Diagnostic[] {
  const lines = groupBy(notices, ({ diagnostic }) => diagnostic.range.start.line);
  return notices.map(({ diagnostic, message, from }) => {
    const isShared = lines
      .get(diagnostic.range.start.line)
      ?.some((other) => other.from && other.from.key !== from?.key);
    return from && isShared ? { ...diagnostic, message: plainText(`${message} (via ${from.name})`) } : diagnostic;
  });
}
