/** A value that is made at the first call, so that a program which never needs it starts sooner. */
export function lazy<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
