import fc from 'fast-check';

/** One object of a generated chart, as its values describe it. */
export interface Slot {
  kind: 'ConfigMap' | 'Secret' | 'Deployment' | 'PersistentVolumeClaim' | 'Widget';
  isWritten: boolean;
  enabled: boolean;
  name: string;
  size: number;
  keep: boolean;
}

const kinds = ['ConfigMap', 'Secret', 'Deployment', 'PersistentVolumeClaim', 'Widget', 'ConfigMap', 'Widget'] as const;

const edits = ['add or drop', 'toggle', 'rename', 'keep', 'resize'] as const;
const meddlings = ['keep by hand', 'edit by hand', 'delete by hand', 'adoptable twin', 'foreign twin'] as const;

/** What the user edits before each upgrade, and what others do meanwhile to the edited objects. */
export const history = (steps: number) => {
  const change = fc.record({
    slot: fc.nat(kinds.length - 1),
    edit: fc.constantFrom(...edits),
    meddling: fc.option(fc.constantFrom(...meddlings), { freq: 2 }),
  });
  return fc.array(fc.array(change, { minLength: 1, maxLength: 4 }), { minLength: steps, maxLength: steps });
};

export const firstSlots = (): Slot[] =>
  kinds.map((kind, index) => ({
    kind,
    isWritten: index !== 5,
    enabled: index !== 6,
    name: `o${index}`,
    size: 1,
    keep: false,
  }));

export function edit(slot: Slot, what: (typeof edits)[number]) {
  if (what === 'add or drop') slot.isWritten = !slot.isWritten;
  if (what === 'toggle') slot.enabled = !slot.enabled;
  if (what === 'rename') slot.name += 'x';
  if (what === 'keep') slot.keep = !slot.keep;
  if (what === 'resize') slot.size++;
}

/** `size` is the one value in it. A claim that is not bound cannot be resized, so there it is a label. */
export function bodyOf(kind: Slot['kind'], size: string, group: string) {
  const pod = '{metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: web}]}}';
  return {
    ConfigMap: ['v1', `data: {size: "${size}"}`],
    Secret: ['v1', `stringData: {size: "${size}"}`],
    Deployment: [
      'apps/v1',
      `spec: {replicas: 0, minReadySeconds: ${size} , selector: {matchLabels: {app: web}}, template: ${pod}}`,
    ],
    PersistentVolumeClaim: ['v1', 'spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}'],
    Widget: [`${group}/v1`, `spec: {size: ${size} }`],
  }[kind];
}

export function templateOf({ kind }: Slot, index: number, group: string) {
  const [apiVersion, body] = bodyOf(kind, '{{ .size }}', group);
  return `{{- with .Values.slot${index} }}{{ if .enabled }}
apiVersion: ${apiVersion}
kind: ${kind}
metadata:
  name: {{ .name }}
  labels: {size: "{{ .size }}"}
  {{- if .keep }}
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
${body}
{{ end }}{{ end }}
`;
}
