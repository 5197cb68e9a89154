// Records what the first release, commit d7f900a, answers to the questions in questions/:
//
//   mkdir ../first && git archive d7f900a | tar -x -C ../first && (cd ../first && npm run build)
//   npx tsx test/compatibility/record.ts ../first [TOPIC...]
//
// Run it after adding a question, and never on a later build: an answer that differs there is a break.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { startControlPlane } from '../support/control-plane';
import { obtain } from '../support/programs';
import { createSandbox } from '../support/sandbox';
import { answersFile } from './answers';
import { ask } from './build';

const needCluster = ['connected', 'rendered'];
const [root, ...chosen] = process.argv.slice(2);
if (!root) throw new Error('Name the folder of a built checkout.');
const topics = chosen.length > 0 ? chosen : ['cli', 'editor', 'manifest', ...needCluster];

const needsPlane = topics.some((topic) => needCluster.includes(topic));
const programs = needsPlane && { ...obtain('kubernetes'), ...obtain('helm'), ...obtain('kustomize') };
const plane = programs && (await startControlPlane(programs));
try {
  for (const topic of topics) {
    const { questions } = await import(`./questions/${topic}.ts`);
    const lines = [];
    for (const name of Object.keys(questions)) {
      const box = needCluster.includes(topic) ? await createSandbox(plane, programs) : undefined;
      const answer = await ask(path.resolve(root), questions[name], box);
      lines.push(`${JSON.stringify(name)}:\n  ${JSON.stringify(answer)}`);
    }
    writeFileSync(answersFile(topic), `{\n${lines.join(',\n')}\n}\n`);
  }
} finally {
  if (plane) await plane.stop();
}
