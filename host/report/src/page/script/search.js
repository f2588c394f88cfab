// Finds words in a text, whatever their case, accents and apostrophes.

/** @param {string} text */
export const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’‘`´]/gu, "")
    .replace(/ς/g, "σ")
    .replace(/[“”]/g, '"')
    .replace(/\s/g, " ");

/**
 * Each word, or each phrase in quotation marks.
 * @param {string} search
 */
export const termsOf = (search) =>
  [...folded(search).matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);

/**
 * Where the terms lie in a text, as starts and ends.
 * @param {string} text
 * @param {string[]} terms
 * @returns {[number, number][]}
 */
export function hitsIn(text, terms) {
  if (terms.length === 0) return [];
  // Folding changes lengths, so each folded unit remembers where its character began.
  let [plain, at] = ["", 0];
  const origins = [];
  for (const character of text) {
    plain += folded(character);
    while (origins.length < plain.length) origins.push(at);
    at += character.length;
  }
  origins.push(at);

  /** @type {[number, number][]} */
  const hits = [];
  for (const term of terms) {
    for (let found = plain.indexOf(term); found >= 0; found = plain.indexOf(term, found + term.length)) {
      hits.push([origins[found], origins[found + term.length]]);
    }
  }
  return hits;
}
