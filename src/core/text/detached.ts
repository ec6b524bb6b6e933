/** A copy to keep. A long slice would keep alive the whole post, or chunk of a file, that it was cut from. */
export const detached = (text: string): string => (text.length < 13 ? text : ` ${text}`.slice(1));

const MOST_REMEMBERED = 50_000;

/** Caches a value under a piece of a post, and returns it. A full cache starts again. */
export function remember<Value>(cache: Map<string, Value>, key: string, value: Value): Value {
  if (cache.size >= MOST_REMEMBERED) cache.clear();
  cache.set(detached(key), value);
  return value;
}
