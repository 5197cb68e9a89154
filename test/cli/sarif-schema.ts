import { readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv/dist/2020';
import { projectRoot } from '../support/programs';

const schema = path.join(projectRoot, 'node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json');

const formats = {
  uri: (text: string) => URL.canParse(text),
  'uri-reference': /^([\w\-.~:/?#[\]@!$&'()*+,;=]|%[0-9A-F]{2})*$/,
  'date-time': true,
  uuid: true,
};
const validate = new Ajv({ strict: false, unicodeRegExp: false, formats }).compile(
  JSON.parse(readFileSync(schema, 'utf8')),
);

/** What the SARIF 2.1.0 schema, as Microsoft's SDK ships it, has against a log. */
export function sarifErrors(log: unknown) {
  return validate(log) ? [] : validate.errors;
}
