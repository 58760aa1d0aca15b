export { type Comparison, compareStatements } from "./compare.js";
export { findAlike } from "./find-alike.js";
export { findAlikePairs } from "./find-pairs.js";
export { findNames } from "./names.js";
