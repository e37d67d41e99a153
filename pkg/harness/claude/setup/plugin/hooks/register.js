// A plugin has one module, so this joins the mods of the two tools that need no opt-in, and that of /downshift.

import { register as compact } from "../compact.js"
import { register as route } from "../route.js"
import { register as session } from "../session.js"

/**
 * @param {import("claude-code").On} on
 * @returns {void}
 */
export const register = (on) => {
  route(on)
  compact(on)
  session(on)
}
