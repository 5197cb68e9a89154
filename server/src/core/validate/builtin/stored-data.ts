import { child, type Json, type JsonObject, listAt, mapAt, stringAt } from '../../json';
import { among, configKey, dnsSubdomain, positiveAmount } from './formats';
import { breach, type Breach, fields, keys, must, orEmpty, required, type Rule, type RuleTable, when } from './rule';

const mostDataBytes = 1_048_576;

const keysBySecretType = new Map([
  ['kubernetes.io/tls', ['tls.crt', 'tls.key']],
  ['kubernetes.io/dockerconfigjson', ['.dockerconfigjson']],
  ['kubernetes.io/dockercfg', ['.dockercfg']],
  ['kubernetes.io/ssh-auth', ['ssh-privatekey']],
]);

function bytesIn(map: Json | undefined, encoding: BufferEncoding): number {
  return Object.values(mapAt(map)).reduce<number>(
    (sum, value) => sum + Buffer.byteLength(stringAt(value) ?? '', encoding),
    0,
  );
}

function tooLarge(bytes: number): Breach[] {
  return bytes > mostDataBytes ? [breach(['data'], `may take ${mostDataBytes} bytes in all`)] : [];
}

const hasKeysOfType: Rule = (secret) => {
  const type = stringAt(secret, 'type') ?? '';
  const missing = keysBySecretType.get(type)?.filter((key) => child(mapAt(secret, 'data'), key) === undefined) ?? [];
  return missing.map((key) => breach(['data', key], `is required in a Secret of type ${type}`));
};

const accessModes = must(
  (modes) => !listAt(modes).includes('ReadWriteOncePod') || listAt(modes).every((mode) => mode === 'ReadWriteOncePod'),
  'cannot combine ReadWriteOncePod with another mode',
);

const configMapFits: Rule<JsonObject> = ({ data, binaryData }) =>
  tooLarge(bytesIn(data, 'utf8') + bytesIn(binaryData, 'base64'));

const secretFits: Rule<JsonObject> = ({ data }) => tooLarge(bytesIn(data, 'base64'));

const hasKeysOnce: Rule<JsonObject> = ({ data, binaryData }) =>
  Object.keys(mapAt(binaryData))
    .filter((key) => child(data, key) !== undefined)
    .map((key) => breach(['binaryData', key], 'is a key of data too'));

export const storedDataRules: RuleTable = {
  'core.v1.ConfigMap': [fields({ data: keys(configKey), binaryData: keys(configKey) }), configMapFits, hasKeysOnce],
  'core.v1.Secret': [fields({ data: keys(configKey) }), secretFits, hasKeysOfType],
  'storage.v1.StorageClass': [fields({ reclaimPolicy: among('Delete', 'Retain', '') })],
  'core.v1.PersistentVolumeClaimSpec': [
    required('accessModes'),
    required('resources.requests.storage'),
    fields({ accessModes, 'resources.requests.storage': positiveAmount, storageClassName: orEmpty(dnsSubdomain) }),
  ],
  'core.v1.PersistentVolumeSpec': [
    required('accessModes'),
    required('capacity.storage'),
    fields({ accessModes, 'capacity.storage': positiveAmount, storageClassName: dnsSubdomain }),
    when(({ local }) => local, required('nodeAffinity', 'for a local volume')),
  ],
};
