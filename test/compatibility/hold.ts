import { expect, it } from 'vitest';
import { projectRoot } from '../support/programs';
import type { Sandbox } from '../support/sandbox';
import { recorded } from './answers';
import { ask, type Questions } from './build';

/** One test for each recorded answer. Today's may have more keys at any depth, and no other difference. */
export function holdToRecord(topic: string, questions: Questions, sandbox?: () => Promise<Sandbox>) {
  const answers = recorded(topic);
  it('has an answer on record for each question', () => expect(Object.keys(answers)).toEqual(Object.keys(questions)));
  for (const [name, question] of Object.entries(questions)) {
    it(name, async () => {
      const answer = await ask(projectRoot, question, await sandbox?.());
      expect({ answer }).toMatchObject({ answer: answers[name] });
    });
  }
}
