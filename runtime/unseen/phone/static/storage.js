// What must outlast a reload. A browser may refuse storage, and then it lasts until one.

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

// Each item has its own key, so that two tabs do not overwrite each other's.
export function shelf(name) {
  const prefix = `${name}/`;
  const keys = () => attempt(() => Object.keys(localStorage)) ?? [];
  const ownKeys = () => keys().filter((key) => key.startsWith(prefix));
  const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key)));
  return {
    items: () => ownKeys().map(read).filter(Boolean),
    put: (id, item) => attempt(() => localStorage.setItem(prefix + id, JSON.stringify(item))),
    remove: (id) => attempt(() => localStorage.removeItem(prefix + id)),
    clear: () => ownKeys().forEach((key) => localStorage.removeItem(key)),
  };
}
