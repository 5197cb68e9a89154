import { titleOf } from '../../owners/node';
import type { Remark } from '../remark';
import type { ObjectFacts } from './facts';
import { placeInReference } from './references';

export function ownerMultipleControllersRemarks({ references }: ObjectFacts): Remark[] {
  const { written = [], inherited = [] } = references ?? {};
  const controllers = written.filter(({ reference }) => reference.controller);
  const liveController = inherited.find(({ reference }) => reference.controller);
  const first = liveController ?? controllers.shift();
  if (!first) return [];
  const holder = `${titleOf(first.reference)} is ${liveController ? 'that of the live object' : 'one already'}`;
  return controllers.map((checked) => {
    const place = placeInReference(checked, 'controller');
    const title = `Make ${titleOf(checked.reference)} a plain owner`;
    return {
      message: `The apply will be refused: an object can have one controller, and ${holder}. ${title}.`,
      ...place,
      fixes: [{ title, edits: [{ remove: place.pointer }] }],
    };
  });
}
