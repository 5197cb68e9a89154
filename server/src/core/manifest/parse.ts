import { Composer } from './compose';
import { blockScalar, jsonString, plainScalar, quotedScalar, type ScalarText } from './scalar-syntax';
import { isBlank, Scanner, YamlError } from './scanner';
import type { Node } from './tree';

/**
 * One document, in the dialect of YAML that kubectl reads. A conforming YAML 1.2 parser will not do: it refuses files
 * that kubectl applies every day, such as those with quoted text or brackets continued at a lesser indentation.
 */
export function parseYaml(text: string, isJson = false): Node | YamlError {
  try {
    return new Parser(text.endsWith('\n') ? text : `${text}\n`, isJson).document();
  } catch (error) {
    if (error instanceof YamlError) return error;
    throw error;
  }
}

interface Properties {
  anchor?: string;
  tag?: string;
}

const forbidden = /[^\t\n\r -~\u0085\u00a0-\ufffd]/;

const tagSyntax = /!<[^\s>]+>|(?:!!(?=[!-~])|!(?![\w-]*!))(?:[\w;/?:@&=+$,.!~*'()[\]-]|%[0-7][\da-fA-F])*/y;

/** YAML does not look further than this for the colon after a key. */
const longestKey = 1024;

/** In every method, `indent` is the column of the enclosing block collection. */
class Parser {
  private readonly scanner: Scanner;
  private readonly composer: Composer;

  constructor(
    text: string,
    private readonly isJson: boolean,
  ) {
    this.scanner = new Scanner(text);
    this.composer = new Composer(text);
  }

  document(): Node {
    const { scanner } = this;
    const control = this.isJson ? -1 : scanner.text.search(forbidden);
    if (control >= 0) throw scanner.error('it holds a control character', control);
    if (scanner.take(/---/y)) {
      if (!/^\s*(#|$)/.test(scanner.takeLine())) throw scanner.error('only a comment may follow --- on its line', 0);
      scanner.takeBreak();
    }
    if (scanner.take(/\ufeff/y)) scanner.lineStart = scanner.offset;
    const root = this.blockNode(-1, false);
    scanner.skipToToken();
    if (!scanner.atEnd()) throw this.misplaced();
    return root;
  }

  /** `outer` are properties on a line before the node. Those on its line go to its first key, if it has one. */
  private blockNode(indent: number, isMapValue: boolean, outer?: Properties): Node {
    const { scanner, composer } = this;
    const after = scanner.offset;
    scanner.skipToToken();
    const { column, offset, lineStart, mayOpenBlock } = scanner;
    const isItem = scanner.atIndicator('-');
    const mayAlign = (isItem && isMapValue) || scanner.peek() === '|' || scanner.peek() === '>';
    if (scanner.atEnd() || (mayOpenBlock && column < indent + (mayAlign ? 0 : 1)))
      return this.scalar(emptyAt(after), outer);
    if (isItem || scanner.atIndicator('?')) {
      if (!mayOpenBlock) throw scanner.error('a list or map cannot start on the line of its key');
      return composer.anchor(outer?.anchor, isItem ? this.blockList(column) : this.blockMap(column));
    }
    const own = this.properties();
    if (own && this.atLineEnd()) return this.blockNode(indent, isMapValue, this.combined(outer, own));
    if (own) scanner.skipToToken();
    if (scanner.peek() === '|' || scanner.peek() === '>')
      return this.scalar(blockScalar(scanner, indent), this.combined(outer, own));

    const content = this.content(indent, own);
    if (!this.atColon(offset, lineStart)) return this.finish(content, this.combined(outer, own));
    if (!mayOpenBlock) throw scanner.error('a value that holds ": " needs quotes');
    return composer.anchor(outer?.anchor, this.blockMap(column, this.finish(content, own)));
  }

  private blockList(column: number): Node {
    const { scanner, composer } = this;
    const list = composer.openList(scanner.offset, false);
    do {
      const dash = scanner.offset++;
      composer.addItem(list, dash, this.blockNode(column, false));
    } while (this.continuesAt(column) && scanner.atIndicator('-'));
    return composer.close(list);
  }

  private blockMap(column: number, firstKey?: Node): Node {
    const { scanner, composer } = this;
    const map = composer.openMap(firstKey?.start ?? scanner.offset, false);
    let key = firstKey;
    do {
      const isExplicit = !key && scanner.atIndicator('?');
      if (isExplicit) scanner.offset++;
      key ??= isExplicit ? this.blockNode(column, true) : this.blockKey(column);
      const hasValue = !isExplicit || (this.continuesAt(column) && scanner.atIndicator(':'));
      if (hasValue) {
        scanner.offset++;
        scanner.mayOpenBlock = isExplicit;
      }
      composer.addEntry(map, key, hasValue ? this.blockNode(column, true) : this.scalar(emptyAt(key.end)));
      key = undefined;
    } while (this.continuesAt(column));
    return composer.close(map);
  }

  private blockKey(indent: number): Node {
    const { scanner } = this;
    const { offset, lineStart } = scanner;
    if (scanner.atIndicator('-')) throw this.misplaced();
    const properties = this.properties();
    if (properties) scanner.skipToToken();
    const key = this.finish(this.content(indent, properties), properties);
    if (!this.atColon(offset, lineStart)) throw scanner.error('a key needs a colon and a space after it', offset);
    return key;
  }

  /** Whether the next token is a further member of the block collection at this column. */
  private continuesAt(column: number): boolean {
    const { scanner } = this;
    scanner.skipToToken();
    if (scanner.atEnd()) return false;
    if (!scanner.mayOpenBlock || scanner.column > column) throw this.misplaced();
    return scanner.column === column;
  }

  private flowCollection(indent: number): Node {
    const { scanner, composer } = this;
    const start = scanner.offset++;
    const isMap = scanner.text[start] === '{';
    const closing = isMap ? '}' : ']';
    const collection = isMap ? composer.openMap(start, true) : composer.openList(start, true);
    scanner.flowDepth++;
    for (scanner.skipToToken(); scanner.peek() !== closing; scanner.skipToToken()) {
      const { offset } = scanner;
      const [first, second] = this.flowMember(indent);
      if (collection.kind === 'map') composer.addEntry(collection, first, second ?? this.scalar(emptyAt(first.end)));
      else composer.addItem(collection, offset, second ? this.singlePair(first, second) : first);
      scanner.skipToToken();
      if (scanner.peek() === ',') scanner.offset++;
      else if (scanner.peek() !== closing)
        throw scanner.error(`a comma or ${closing} is missing`, scanner.atEnd() ? start : scanner.offset);
    }
    scanner.flowDepth--;
    scanner.mayOpenBlock = false;
    return composer.close(collection, ++scanner.offset);
  }

  /** An item, or a key and its value. */
  private flowMember(indent: number): [Node, Node?] {
    const { scanner } = this;
    const { offset, lineStart } = scanner;
    const isExplicit = scanner.take(/\?/y) !== '';
    const first = this.flowNode(indent, isExplicit);
    if (isExplicit || this.isJson) scanner.skipToToken();
    if (isExplicit || this.isJson ? scanner.peek() === ':' : this.atColon(offset, lineStart)) {
      scanner.offset++;
      return [first, this.flowNode(indent, true)];
    }
    return isExplicit ? [first, this.scalar(emptyAt(first.end))] : [first];
  }

  private flowNode(indent: number, mayBeEmpty: boolean): Node {
    const { scanner } = this;
    const after = scanner.offset;
    scanner.skipToToken();
    const properties = this.properties();
    if (properties) scanner.skipToToken();
    if ((mayBeEmpty || properties) && ',]}'.includes(scanner.peek())) return this.scalar(emptyAt(after), properties);
    return this.finish(this.content(indent, properties), properties);
  }

  private singlePair(key: Node, value: Node): Node {
    const map = this.composer.openMap(key.start, true);
    this.composer.addEntry(map, key, value);
    return this.composer.close(map);
  }

  /** Anything that can be a key. A scalar stays text until it is known which tag is its own. */
  private content(indent: number, properties: Properties | undefined): Node | ScalarText {
    const { scanner } = this;
    const start = scanner.offset;
    const first = scanner.peek();
    if (first === '"' || first === "'") return this.isJson ? jsonString(scanner) : quotedScalar(scanner);
    if (first === '[' || first === '{') return this.flowCollection(indent);
    if (first === '*' && !properties) return this.composer.alias(this.name(), { start, end: scanner.offset });
    if (properties && scanner.atIndicator(':')) return emptyAt(start);
    if (scanner.atEnd()) throw scanner.error('a bracket is not closed');
    const isIndicator = (first === '-' || first === '?' || first === ':') && scanner.atIndicator(first);
    if (isIndicator || ',]}&*!|>%@`'.includes(first))
      throw scanner.error('a value that starts with punctuation needs quotes');
    return plainScalar(scanner, indent);
  }

  private finish(content: Node | ScalarText, properties: Properties | undefined): Node {
    return 'kind' in content ? this.composer.anchor(properties?.anchor, content) : this.scalar(content, properties);
  }

  private scalar(text: ScalarText, properties?: Properties): Node {
    return this.composer.anchor(properties?.anchor, this.composer.scalar(text, properties?.tag));
  }

  /** An anchor and a tag, in either order. */
  private properties(): Properties | undefined {
    const { scanner } = this;
    if (scanner.peek() !== '&' && scanner.peek() !== '!') return undefined;
    const properties: Properties = {};
    do {
      if (scanner.peek() === '&') properties.anchor = this.name();
      else {
        properties.tag = scanner.take(tagSyntax);
        if (!scanner.isSpace()) throw scanner.error('a value that starts with ! needs quotes');
      }
    } while (scanner.take(properties.tag ? /[ \t]+(?=&)/y : /[ \t]+(?=!)/y) && !(properties.tag && properties.anchor));
    scanner.mayOpenBlock = false;
    return properties;
  }

  /** A value's anchor and tag may stand on different lines. */
  private combined(outer: Properties | undefined, own: Properties | undefined): Properties | undefined {
    if (!outer || !own) return outer ?? own;
    if (Object.keys(own).some((name) => name in outer)) throw this.scanner.error('a value has two anchors or tags');
    return { ...outer, ...own };
  }

  /** The name of an anchor or alias. */
  private name(): string {
    const { scanner } = this;
    const name = scanner.take(/.[\w-]*/y).slice(1);
    if (!name || !(scanner.isSpace() || '?:,]}%@`'.includes(scanner.peek())))
      throw scanner.error('a value that starts with * or & needs quotes');
    scanner.mayOpenBlock = false;
    return name;
  }

  private atLineEnd(): boolean {
    const rest = /[ \t]*[#\r\n\u0085\u2028\u2029]/y;
    rest.lastIndex = this.scanner.offset;
    return rest.test(this.scanner.text);
  }

  /** Whether what began at an offset is a key, which must be short and on the line of its colon. */
  private atColon(start: number, lineStart: number): boolean {
    const { scanner } = this;
    if (scanner.lineStart !== lineStart) return false;
    while (isBlank(scanner.peek())) scanner.offset++;
    return scanner.atIndicator(':') && scanner.offset - start <= longestKey;
  }

  private misplaced(): YamlError {
    const { mayOpenBlock } = this.scanner;
    const isIndentation = mayOpenBlock || this.scanner.atIndicator(':');
    return this.scanner.error(
      isIndentation ? 'a line is not indented like its neighbours' : 'text follows a finished value',
    );
  }
}

function emptyAt(offset: number): ScalarText {
  return { start: offset, end: offset, content: '', isPlain: true };
}
