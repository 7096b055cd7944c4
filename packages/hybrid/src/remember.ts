/** The value under `key`, which is computed and kept if there is none yet. */
export function remember<Key, Value>(kept: Map<Key, Value>, key: Key, compute: () => NoInfer<Value>): Value {
  const value = kept.get(key) ?? compute();
  kept.set(key, value);
  return value;
}
