/** A Deployment named web. With `replicas`, that is line 6 and the image line 17; `container` adds lines after it. */
export function deployment({
  name = 'web',
  replicas = undefined,
  image = 'nginx:1.25',
  spec = '',
  pod = '',
  container = '',
} = {}) {
  const indented = (lines: string, depth: number) => lines && lines.replace(/^/gm, ' '.repeat(depth)) + '\n';
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
${indented(replicas === undefined ? '' : `replicas: ${replicas}`, 2)}${indented(spec, 2)}  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
${indented(pod, 6)}      containers:
        - name: web
          image: ${image}
${indented(container, 10)}`;
}

/** A ConfigMap whose first key is on line 6. */
export function configMap(data: object, name = 'settings') {
  const lines = Object.entries(data).map(([key, value]) => `  ${key}: ${value}\n`);
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${lines.join('')}`;
}

export const autoscaler = `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web-scaler
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 10
`;
