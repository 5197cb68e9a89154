import { expect, test } from 'vitest';
import { applicationListing } from '../../server/src/tools/argocd/applications';

const crd = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'ws.example.com' },
};
const application = (server, name = crd.metadata.name) => ({
  spec: { destination: { server } },
  status: { resources: [{ group: 'apiextensions.k8s.io', kind: crd.kind, name }] },
});
const [here, east, west] = ['https://kubernetes.default.svc', 'east', 'west'].map((server) => application(server));
const unrelated = application('https://kubernetes.default.svc', 'others.example.com');

test('an unmarked object belongs to the Application that lists it for this cluster', () => {
  expect(applicationListing(crd, [unrelated, east])).toEqual({ application: east });
  expect(applicationListing(crd, [east, here, west])).toEqual({ application: here });
});

test('none, or several, is said and not guessed', () => {
  expect(applicationListing(crd, [unrelated])).toEqual({ unread: expect.stringContaining('no Application') });
  expect(applicationListing(crd, [east, west])).toEqual({ unread: expect.stringContaining('several Applications') });
});
