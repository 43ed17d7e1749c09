// Calls to the server. The address is relative, and so carries the token.

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Values} request
 * @returns {Promise<Answers[Name]>}
 */
export async function call(name, request = {}) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify(request);
  const response = await fetch(`api/${name}`, { method: "POST", headers, body }).catch(() => {
    throw new Error("cobeq review is no longer running. Ask for it to be started again.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The link to a rule or a view of a decision, or to a spot in that, such as a fixture.
 * @param {number} index @param {string} place
 */
export function linkTo(index, place, spot = "") {
  return `#${index}/${encodeURIComponent(place)}${spot && `/${encodeURIComponent(spot)}`}`;
}
