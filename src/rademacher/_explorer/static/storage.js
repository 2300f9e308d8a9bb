// The tab's own storage, which outlasts a reload and ends with the tab.

const unsaved = new Set();

export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null; // the browser forbids storage
  }
}

export function store(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.add(key); // forbidden, or full
  }
}

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
