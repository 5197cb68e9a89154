// The owner tree and the deletion preview in words and rows, which the terminal and the editor each lay out.
export { agree, type Cell, compare, noticesOf, sharedWarnings } from '../../core/owners/comparison';
export { allFinalizers, describeFinalizer } from '../../core/owners/finalizers';
export { objectIdOf, titleOf } from '../../core/owners/node';
export { policies } from '../../core/owners/policy';
export { setNounOf } from '../../core/owners/row-marks';
export { rootRows } from '../../core/owners/rows';
export { holdsOf } from '../../core/owners/terminating';
export { describeCoverage } from '../../core/owners/unsearched';
