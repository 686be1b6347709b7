/** `Map.groupBy`, which older web views lack. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string) {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const earlier = groups.get(key);
    if (earlier) earlier.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
