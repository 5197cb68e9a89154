/** The entry for a key, made on first use. */
export function entryOf<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  create: () => V,
): V {
  const entry = map.get(key) ?? create();
  map.set(key, entry);
  return entry;
}
