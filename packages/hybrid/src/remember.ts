interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value under `key`, which is computed and kept if there is none yet. */
export function remember<Key, Value>(kept: Store<Key, Value>, key: Key, compute: () => NoInfer<Value>): Value {
  let value = kept.get(key);
  if (value === undefined) {
    value = compute();
    kept.set(key, value);
  }
  return value;
}
