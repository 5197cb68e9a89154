// The facade: all that lsp and cli import from below them, beside plain types and text helpers.

export { type ChangeCheck, type DocumentCheck, Engine } from './engine';

// Results.
export type { DocumentResult } from './check-document';
export type { ClusterHandle, ClusterInfo } from './connected-cluster';
export type { Document, DocumentId } from './documents';
export { placeProblem } from './placement';
export type { Flags } from './policy';
export { liveOf, outcomeOf, type PlacedFinding, planOf, type SetResult } from './results';
export type { Run } from './run';
export { standardInput } from './sets';

// What is read off them.
export { blameLines } from './features/attributions';
export { fieldsOf, legendOf, linesOf, type Sheet, sheetsOf } from './features/blame';
export { type Excerpt, excerptOf } from './features/excerpt';
export type { FileEdit } from './features/template-edits';
export { ownerHints } from './features/hints';
export type { IgnoredFields, IgnoreEntry } from './features/ignored-fields';
export { type Bulletin, narrator } from './features/news';
export { notesOn } from './features/notes';
export { ownerAt, ownerCompletions } from './features/owner-references';
export { isChanging, type ObjectChange, objectChangesIn } from './features/changes';
export { type Action, isRefused, type Preview, previewOf, previewOfRemoval, previewOfSet } from './features/preview';
export { provenanceOf, provenanceOfObjects } from './features/provenance';
export { changesOf, isSetRefused, setSummariesOf, tallyOf } from './features/set-summaries';
export * from './features/summaries';

// The owner tree and the deletion preview.
export * from './features/owner-wording';
export type { DeletionPreview, Owners, Tree } from './owners/owners';
export type { Work } from './owners/survey';
export type { OwnerView } from './owners/view';

// The vocabulary of flags and reports.
export { formatPath } from '../core/fields/path';
export { codes, meanings, severities } from '../core/findings/registry';
export { decodeText } from '../core/manifest/decode';
export { identityOf } from '../core/sets/identity';
export { releaseTitle } from '../core/tools/helm/release';
export { applierNames } from '../core/tools/plan';
