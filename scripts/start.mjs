// Shows the examples against their recorded snapshot. No cluster is contacted.
import path from 'node:path';
import { openEditor, root, showExamples } from './tour.mjs';

showExamples(['--snapshot', 'examples/snapshot']);
openEditor(path.join(root, 'examples/shop'));
