// The one way in which views share what the user has chosen. It lasts through a reload, until the tab closes.

/**
 * Returns the value that is kept under a key. It must be one that JSON can hold.
 * @template T
 * @param {string} key
 * @param {T} initial
 * @returns {State<T>}
 */
export function state(key, initial) {
  const name = `state:${key}`;
  return {
    get: () => (cache.has(name) ? cache.get(name) : (JSON.parse(sessionStorage.getItem(name) ?? "null") ?? initial)),
    set(value) {
      cache.set(name, value);
      try {
        sessionStorage.setItem(name, JSON.stringify(value));
      } catch {
        sessionStorage.removeItem(name); // storage is full, so the value lasts only until a reload
      }
      dispatchEvent(new Event(name));
    },
    watch: (changed, signal) => addEventListener(name, changed, { signal }),
  };
}

const cache = new Map();
