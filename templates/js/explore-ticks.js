// The runs that are ticked for comparing.

/** @type {Set<number>} the runs that are ticked for comparing */
const ticked = new Set();
