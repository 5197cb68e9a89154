// Owner chains can be deeper than the call stack, so nothing here recurses.

type Neighbours<T> = (item: T) => Iterable<T>;

/** The starts and all that they lead to, nearest first. */
export function reachable<T>(starts: Iterable<T>, next: Neighbours<T>): Set<T> {
  const found = new Set(starts);
  for (const item of found) for (const neighbour of next(item)) found.add(neighbour);
  return found;
}

/** Maps each item to the one that stands for its strongly connected component (Kosaraju's algorithm). */
export function components<T>(items: Iterable<T>, next: Neighbours<T>, previous: Neighbours<T>): Map<T, T> {
  const leaders = new Map<T, T>();
  for (const leader of finishOrder(items, next).reverse()) {
    if (leaders.has(leader)) continue;
    const members = reachable([leader], (item) => [...previous(item)].filter((other) => !leaders.has(other)));
    for (const member of members) leaders.set(member, leader);
  }
  return leaders;
}

function finishOrder<T>(items: Iterable<T>, next: Neighbours<T>): T[] {
  const order: T[] = [];
  const seen = new Set<T>();
  const stack: { item?: T; rest: Iterator<T> }[] = [{ rest: items[Symbol.iterator]() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const step = top.rest.next();
    if (step.done) {
      stack.pop();
      if (top.item !== undefined) order.push(top.item);
    } else if (!seen.has(step.value)) {
      seen.add(step.value);
      stack.push({ item: step.value, rest: next(step.value)[Symbol.iterator]() });
    }
  }
  return order;
}
