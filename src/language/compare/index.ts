export { type Comparison, compareStatements } from "./compare.js";
export { findAlike } from "./find-alike.js";
export { findAlikePairs, firstsOfSame } from "./find-pairs.js";
export { findNames } from "./names.js";
