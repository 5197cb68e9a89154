import type { ASTNode } from '@marcbachmann/cel-js';
import { Undecided } from '../budget';

// The library's CEL is not quite that of Kubernetes: it has no cost limit, knows no list types, and matches with
// JavaScript's patterns. It cannot be told otherwise, so an expression is rewritten to call our functions instead.

/** Keeps our functions apart from the library's of the same name. */
export const prefix = 'k8s_';

/** The library's functions that answer as the server's do, by name and number of arguments. */
const faithful = new Set(
  `dyn/1 bool/1 bytes/1 uint/1 startsWith/1 endsWith/1 contains/1 hasValue/0 value/0 or/1 orValue/1 getFullYear/0
  getMonth/0 getDate/0 getDayOfMonth/0 getDayOfWeek/0 getHours/0 getMinutes/0 getSeconds/0`.split(/\s+/),
);

const loops = new Set(['all', 'exists', 'exists_one', 'map', 'filter']);

/** The loops with two variables, and the plain loop that each comes to. */
const pairLoops = new Map(
  Object.entries({ all: 'all', exists: 'exists', exists_one: 'exists_one', existsOne: 'exists_one' }),
).set('transformList', 'map');

export interface Rewritten {
  text: string;
  /** The number of nodes, which is what one evaluation costs apart from its loops. */
  size: number;
  /** The identifiers that it mentions. */
  names: ReadonlySet<string>;
}

/** Throws Undecided for a function that is neither among `ours` nor faithful in the library. */
export function rewrite(root: ASTNode, source: string, ours: ReadonlySet<string>): Rewritten {
  const names = new Set<string>();
  let size = 0;

  const own = (name: string, ...args: string[]): string => `${prefix}${name}(${args.join(', ')})`;
  const paid = (node: ASTNode): string => (node.op === 'value' ? emit(node) : own('paid', emit(node)));
  const watched = (node: ASTNode): string => own('watched', emit(node));

  function emit(node: ASTNode): string {
    size++;
    switch (node.op) {
      case 'value':
        return literal(source.slice(node.start, node.end), node.args);
      case 'id':
        names.add(node.args);
        return node.args;
      case '.':
        return own('field', emit(node.args[0]), `"${node.args[1]}"`);
      case '.?':
        return own('optionalPart', emit(node.args[0]), `"${node.args[1]}"`);
      case '[]':
        return own('index', ...node.args.map(emit));
      case '[?]':
        return own('optionalPart', ...node.args.map(emit));
      case 'list':
        return `[${node.args.map(emit).join(', ')}]`;
      case 'map':
        return own('mapOf', `[${node.args.map((pair) => `[${pair.map(emit).join(', ')}]`).join(', ')}]`);
      case '?:':
        return `(${emit(node.args[0])} ? dyn(${emit(node.args[1])}) : dyn(${emit(node.args[2])}))`;
      case '&&':
      case '||':
        return `(${watched(node.args[0])} ${node.op} ${emit(node.args[1])})`;
      case '!_':
      case '-_':
        return `(${node.op.charAt(0)}${emit(node.args)})`;
      case '==':
      case '!=':
        return `(${node.op === '!=' ? '!' : ''}${equality(...node.args)})`;
      case 'in':
        return own('isIn', ...node.args.map(emit));
      case '+':
        return `(${own('addend', paid(node.args[0]))} + ${paid(node.args[1])})`;
      case 'call':
        return call(...node.args);
      case 'rcall':
        return method(...node.args);
      default:
        return `(${emit(node.args[0])} ${node.op} ${emit(node.args[1])})`;
    }
  }

  function equality(left: ASTNode, right: ASTNode): string {
    // The library reads `a == b < c` as `a == (b < c)`, and the server from the left.
    const isRelation = ['<', '<=', '>', '>=', 'in'].includes(right.op);
    if (isRelation && !source.slice(left.end, right.start).includes('(')) throw new Undecided();
    return own('equal', emit(left), emit(right));
  }

  function call(name: string, args: ASTNode[]): string {
    const [only] = args;
    if (name === 'has' && only?.op === '.') return own('isSet', emit(only.args[0]), `"${only.args[1]}"`);
    return invocation(name, args);
  }

  function method(name: string, receiver: ASTNode, args: ASTNode[]): string {
    const qualified = receiver.op === 'id' ? `${receiver.args}_${name}` : '';
    if (ours.has(qualified)) return invocation(qualified, args);
    const pairLoop = args.length > 2 ? pairLoops.get(name) : undefined;
    if (pairLoop) return loopOverPairs(pairLoop, receiver, args);
    if (loops.has(name)) return loop(name, emit(receiver), variable(args[0]), () => args.slice(1).map(watched));
    if (name === 'optMap' || name === 'optFlatMap') return optionalMap(name, receiver, args);
    return `${own('paid', emit(receiver))}.${invocation(name, args)}`;
  }

  function invocation(name: string, args: ASTNode[]): string {
    if (ours.has(name)) return own(name, ...args.map(paid));
    if (!faithful.has(`${name}/${args.length}`)) throw new Undecided();
    return `${name}(${args.map((arg) => own('paid', emit(arg))).join(', ')})`;
  }

  /** A loop pays for all its rounds before the first. */
  function loop(name: string, range: string, item: string, emitBodies: () => string[]): string {
    const before = size;
    const bodies = emitBodies().join(', ');
    const whole = `${own('range', range, String(size - before))}.${name}(${item}, ${bodies})`;
    return own(name === 'all' || name === 'exists' ? `${name}Loop` : 'wholeLoop', whole);
  }

  function loopOverPairs(name: string, receiver: ASTNode, [key, value, ...bodies]: ASTNode[]): string {
    const pair = `${prefix}pair`;
    const bound = (body: ASTNode): string =>
      `cel.bind(${variable(key)}, ${pair}[0], cel.bind(${variable(value)}, ${pair}[1], ${watched(body)}))`;
    return loop(name, own('pairs', emit(receiver)), pair, () => bodies.map(bound));
  }

  function optionalMap(name: string, receiver: ASTNode, [item, body]: ASTNode[]): string {
    if (!body) throw new Undecided();
    const held = `${prefix}held`;
    const result = `cel.bind(${variable(item)}, ${held}.value(), dyn(${emit(body)}))`;
    const wrapped = name === 'optMap' ? own('optional_of', result) : result;
    return `cel.bind(${held}, ${emit(receiver)}, ${held}.hasValue() ? ${wrapped} : ${held})`;
  }

  return { text: emit(root), size, names };
}

function variable(node: ASTNode | undefined): string {
  if (node?.op !== 'id') throw new Undecided();
  return node.args;
}

/** The library cuts each character of a bytes literal down to one byte. */
function literal(text: string, value: unknown): string {
  if (value instanceof Uint8Array && /[^ -~]/.test(text)) throw new Undecided();
  return text;
}
