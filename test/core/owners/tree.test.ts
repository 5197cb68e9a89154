import fc from 'fast-check';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it } from 'vitest';
import { treeLines } from '../../../server/src/cli/owners/tree-report';
import { Family, relativesOf } from '../../../server/src/core/owners/family';
import { Outline } from '../../../server/src/core/owners/outline';
import { chain, graphOf, many, now } from './graphs';

function printed(plans, name, { unfolded = false, prepare = (_graph) => {} } = {}) {
  const graph = graphOf(plans);
  prepare(graph);
  const target = graph.get(name);
  const tree = { target, family: new Family(graph, relativesOf(graph, [target])), unsearched: [], fromSnapshot: false };
  return treeLines(tree, now, unfolded).map((line) => stripVTControlCharacters(line));
}

function outlineOf(plans) {
  const graph = graphOf(plans);
  return new Outline({ family: new Family(graph, new Set(graph.nodes())), focus: [], absent: [], unsearched: [] });
}

describe('the printed tree', () => {
  it('goes up to the root and down to the leaves, without cousins', () => {
    const pod = {
      kind: 'Pod',
      owners: ['rs*!'],
      creationTimestamp: '2030-01-01T00:55:00Z',
      status: { readiness: { text: 'Pending' } },
    };
    expect(printed({ web: {}, rs: { owners: ['web*'] }, cousin: { owners: ['web'] }, pod }, 'rs')).toEqual([
      'ConfigMap/web',
      '└─ ConfigMap/rs  controller',
      '   └─ Pod/pod  Pending · 5 min · controller · blocks owner',
    ]);
  });

  it('shows an object under each of its owners, and its dependents once', () => {
    expect(printed({ a: {}, b: {}, both: { owners: ['a', 'b'] }, leaf: { owners: ['both'] } }, 'both')).toEqual([
      'ConfigMap/a',
      '└─ ConfigMap/both  2 owners',
      '   └─ ConfigMap/leaf',
      'ConfigMap/b',
      '└─ ConfigMap/both  2 owners · dependents shown above',
    ]);
  });

  it('marks cycles and dangling owners', () => {
    const prepare = (graph) => graph.settle(graph.linksUp(graph.get('b'))[1], 'missing');
    expect(printed({ a: { owners: ['b'] }, b: { owners: ['a', 'gone'] } }, 'a', { prepare })).toEqual([
      'ConfigMap/a  in a cycle',
      '└─ ConfigMap/b  in a cycle · dangling: owner ConfigMap/gone is gone · 2 owners',
      '   └─ ConfigMap/a  cycle: see above',
    ]);
  });

  it('folds old ReplicaSets and long lists, with what is in trouble on top', () => {
    const plans = {
      web: {},
      now: { kind: 'ReplicaSet', owners: ['web'] },
      ...many(3, (i) => [`old${i}`, { kind: 'ReplicaSet', owners: ['web'], status: { idle: true } }]),
      ...many(40, (i) => [
        `p${i}`,
        {
          kind: 'Pod',
          owners: ['now'],
          status: { readiness: { text: i === 39 ? 'Failed' : 'Running', ready: i < 39 } },
        },
      ]),
    };
    const lines = printed(plans, 'web');
    expect(lines[2]).toBe('│  ├─ Pod/p39  Failed');
    expect(lines.slice(12, 14)).toEqual(['│  └─ 30 more Pods', '└─ 3 old ReplicaSets  no Pods']);
    expect(printed(plans, 'web', { unfolded: true })).toHaveLength(45);
  });

  it('says what holds a Terminating object, passing over dependents that do not block it', () => {
    const waiting = { terminating: true, finalizers: ['foregroundDeletion'] };
    const stuck = { terminating: true, finalizers: ['example.com/hold'] };
    const pod = { kind: 'Pod', owners: ['top!'], terminating: true, status: { nodeName: 'worker' } };
    const plans = {
      top: waiting,
      pod,
      middle: { ...waiting, owners: ['top!'] },
      leaf: { ...stuck, owners: ['middle!'] },
      free: { owners: ['top'] },
    };
    expect(printed(plans, 'top').slice(6)).toEqual([
      'Why is this Terminating?',
      '  Pod/pod',
      '    waits for the kubelet on worker to stop it; check that node if this lasts',
      '  ConfigMap/leaf',
      '    finalizer example.com/hold has not been cleared; check that its controller is running, and read its logs',
    ]);
    expect(printed({ self: { ...waiting, owners: ['self!'] } }, 'self').at(-1)).toContain('waits for itself');
  });

  it('keeps names from acting on the terminal', () => {
    expect(printed({ '\u001b[2J': { finalizers: ['a\nb'] } }, '\u001b[2J')).toEqual([
      'ConfigMap/\\u001b[2J  finalizer a\\nb',
    ]);
  });

  it('prints a deep chain in short lines', () => {
    const lines = printed(chain(20_000), 'n10000');
    expect(lines).toHaveLength(20_000);
    expect(lines.at(-1)).toMatch(/^ {57}└─ \[19999\] ConfigMap\/n19999 {2}blocks owner$/);
  });
});

describe('the outline', () => {
  it('reaches every object of any graph, by the path that it gives for it', () => {
    fc.assert(
      fc.property(fc.array(fc.uniqueArray(fc.nat(40), { maxLength: 2 }), { maxLength: 40, size: 'max' }), (owners) => {
        const plans = many(owners.length, (i) => [`n${i}`, { owners: owners[i].map((owner) => `n${owner}`) }]);
        const outline = outlineOf(plans);
        for (const name of Object.keys(plans)) {
          const path = outline.pathTo(name);
          expect(outline.children(path.slice(0, -1), now).find(({ key }) => key === path.at(-1)).node.name).toBe(name);
        }
      }),
      { seed: 1 },
    );
  });

  it('finds a Terminating object under its owner, not under the explanation that names it', () => {
    const outline = outlineOf(chain(3, { terminating: true, finalizers: ['foregroundDeletion'] }));
    expect(outline.pathTo('n2')).toEqual(['n0', 'n1', 'n2']);
  });

  it('opens a very long list a page at a time', () => {
    const outline = outlineOf(many(1200, (i) => [`n${1000 + i}`, {}]));
    const path = outline.pathTo('n2199');
    expect(path.map((_, depth) => outline.children(path.slice(0, depth), now).length)).toEqual([11, 501, 501, 190]);
  });
});
