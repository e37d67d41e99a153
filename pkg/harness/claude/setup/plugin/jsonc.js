const STRING_OR_COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g
const STRING_OR_TRAILING_COMMA = /("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g

/**
 * Parses JSON that may have comments and trailing commas, as config.json may. It throws on anything else.
 * @param {string} text
 * @returns {unknown}
 */
export function parseJSONC(text) {
  return JSON.parse(text.replace(STRING_OR_COMMENT, "$1").replace(STRING_OR_TRAILING_COMMA, "$1").trim())
}
