import { describe } from 'vitest';
import { holdToRecord } from './hold';
import { questions as cli } from './questions/cli';
import { questions as editor } from './questions/editor';
import { questions as manifest } from './questions/manifest';

describe('as in the first release', () => {
  describe.concurrent('the command line', () => holdToRecord('cli', cli));
  describe.concurrent('the language server', () => holdToRecord('editor', editor));
  describe('the manifest', () => holdToRecord('manifest', manifest));
});
