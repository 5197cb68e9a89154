import { Failure } from '../../core/failure';

interface Answers<T> {
  get(key: string): Promise<T> | undefined;
  set(key: string, answer: Promise<T>): unknown;
  delete(key: string): unknown;
}

const lasting: readonly Failure['reason'][] = ['forbidden', 'unknown-kind'];

/** Reads once. A refusal is an answer too, but any other failure is forgotten, so that it is tried again. */
export function remembered<T>(answers: Answers<T>, key: string, read: () => Promise<T>): Promise<T> {
  const known = answers.get(key);
  if (known) return known;
  const answer = read();
  answers.set(key, answer);
  answer.catch((error: unknown) => (error instanceof Failure && lasting.includes(error.reason)) || answers.delete(key));
  return answer;
}
