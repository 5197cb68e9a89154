import { knownWording, type Wording } from '../text/known-wording';

const withheld = "may quote a Secret's values. Read it with kubectl apply --dry-run=server";

const wordings: Wording[] = [
  [/^(The API server of "[^"]*" [^(]*) \(/, `$1. Its message ${withheld}`],
  [/admission webhook "[\w.-]+" denied the request/, `$0. Its message ${withheld}`],
  [/ValidatingAdmissionPolicy '[\w.-]+' with binding '[\w.-]+' denied request/, `$0. Its message ${withheld}`],
  [/Validation failed for ValidatingAdmissionPolicy '[\w.-]+' with binding '[\w.-]+'/, `$0. Its message ${withheld}`],
  /failed calling webhook "[\w.-]+"/,
  /exceeded quota: [\w.-]+/,
  /unable to create new content in namespace [\w-]+ because it is being terminated/,
  /namespaces "[\w-]+" not found/,
  /the object has been modified; please apply your changes to the latest version and try again/,
  /metadata\.managedFields must be nil/,
  /Request entity too large: limit is \d+/,
  /^unknown field "[\w.-]+"/,
  /field not declared in schema/,
  /expected (a )?(string|map|list|boolean|base64|whole number|true or false)\b(, not a (string|number|boolean|list|map))?/,
  /illegal base64 data/,
  /field is immutable( when `immutable` is set)?/,
  /Too long: (may not be more than|must have at most) \d+ bytes/,
  /must be no more than \d+ (characters|bytes)/,
  [/a valid config key must consist of/, "a key may hold only letters, digits, '-', '_' and '.'"],
  [/a lowercase RFC 1123 (subdomain|label) must/, 'it must be a lowercase RFC 1123 $1'],
  [/a valid label must be/, "a label may hold only letters, digits, '-', '_' and '.'"],
  [/"<secret contents redacted>"/, 'the value is not the JSON that this type of Secret takes'],
  /tls: (failed to find any PEM data in (certificate|key) input|private key does not match public key)/,
  /^(Required|Invalid|Duplicate|Unsupported) value|^Forbidden/,
];

/** What may be repeated of the API server's words about an object that holds Secrets. */
export function aboutSecret(message: string): string {
  return knownWording(message, wordings) ?? `the API server's message is not shown, because it ${withheld}`;
}
