/** Where live objects come from. Everything shown carries its own, so that no result appears under another context. */
export type Origin = { context: string } | { snapshot: string };
