// What a reviewer has typed and not recorded. It lasts as long as the browser's tab.

/** For a browser that stores nothing. @type {Map<string, string>} */
const inMemory = new Map();

/** @param {Session} session @param {string} form */
export function draftOf(session, form) {
  const key = JSON.stringify([session.decision.name, form]);
  return {
    /** @returns {Values | null} */
    read() {
      try {
        return JSON.parse(inMemory.get(key) ?? sessionStorage.getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    /** @param {Values | null} values */
    write(values) {
      inMemory.set(key, JSON.stringify(values));
      try {
        sessionStorage.setItem(key, JSON.stringify(values));
      } catch {
        // Then only a reload loses it.
      }
    },
  };
}
