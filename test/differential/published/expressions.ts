// CEL to put before both the server and the model. No result is written down here: the server gives them.

const lines = (text: string) => text.trim().split(/\s*\n\s*/);
const text = { type: 'string', maxLength: 60 };
const list = (items, more = {}) => ({ type: 'array', maxItems: 8, items, ...more });
const item = { type: 'object', required: ['name'], properties: { name: text, size: { type: 'integer' } } };

export const specSchema = {
  type: 'object',
  properties: {
    ...{ s: text, t: text, n: { type: 'integer' }, d: { type: 'number' }, on: { type: 'boolean' } },
    ...{ 'max-size': { type: 'integer' }, 'a.b/c': text, x__y: text, if: text, namespace: text, constructor: text },
    port: { 'x-kubernetes-int-or-string': true, maxLength: 10 },
    maybe: { ...text, nullable: true },
    wait: { type: 'string', format: 'duration' },
    when: { type: 'string', format: 'date-time' },
    day: { type: 'string', format: 'date' },
    blob: { ...text, format: 'byte' },
    words: list(text),
    numbers: list({ type: 'integer' }),
    set: list(text, { 'x-kubernetes-list-type': 'set' }),
    keyed: list(item, { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] }),
    map: { type: 'object', maxProperties: 8, additionalProperties: text },
    open: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties: { known: text } },
    inner: { type: 'object', 'x-kubernetes-embedded-resource': true, 'x-kubernetes-preserve-unknown-fields': true },
  },
};

const full = {
  ...{ s: 'Web-1', t: 'a,b,,c', n: 3, d: 2, on: true, port: 80, maybe: null, words: ['b', 'a', 'b'] },
  ...{ 'max-size': 5, 'a.b/c': 'x', x__y: 'x', if: 'x', namespace: 'x', constructor: 'x', numbers: [1, 2, 3] },
  ...{ wait: '90m', when: '2030-01-31T12:00:00+02:00', day: '2030-01-31', blob: 'aGk=', set: ['a', 'b'] },
  ...{ keyed: [{ name: 'p', size: 1 }, { name: 'q' }], map: { a: 'x', 'b-c': '', constructor: 'y' } },
  ...{ open: { known: 'x', extra: [1] }, inner: { apiVersion: 'v1', kind: 'A', metadata: { name: 'm' } } },
};

/** The first is also the live object that the others are applied over. */
export const specs = [
  full,
  { ...full, set: ['b', 'a'], keyed: full.keyed.toReversed(), words: ['a', 'b', 'b'], when: '2030-01-31T10:00:00Z' },
  {
    ...{
      ...full,
      s: ' Éa ',
      t: '12',
      n: -7,
      d: 2.5,
      on: false,
      port: '5%',
      maybe: 'x',
      wait: '2 days',
      map: { z: 'x' },
    },
    ...{ numbers: [3, 0], set: ['a', 'c'], keyed: [{ name: 'p', size: 2 }], open: { known: 'x', extra: [2] } },
  },
  { words: [], numbers: [], map: {}, keyed: [] },
];

/** These mean something both with a schema's types and without. */
export const anywhere = lines(String.raw`
  self.n > 0
  self.n / 2 == -3 && self.n % 2 == -1
  self.n > 0 || self.on
  has(self.n) && self.n >= 3 && self.n <= 3.0
  has(self.maybe)
  !has(self.s) || !self.on
  has(self.s) == has(self.t)
  (has(self.s) ? 1 : 0) + (has(self.words) ? 1 : 0) == 1
  [has(self.s), has(self.n), has(self.map)].exists_one(x, x)
  self.constructor == 'x'
  type(self.port) == string ? self.port.endsWith('%') : self.port > 100
  type(self.port) == int
  self.port == 80
  self.s.size() == 4 || size(self.t) == 2
  self.s.lowerAscii() in ['web-1', ' Éa ']
  self.s.upperAscii().trim() == 'ÉA'
  self.s.startsWith('W') && self.s.contains('-')
  self.s.matches('^[[:upper:]][a-z]+-\\d$')
  self.s.matches(r'(?i)^\s\pL+')
  self.t.find('[a-c],') == 'a,'
  self.t.findAll('[a-z]*') == ['a', 'b', '', 'c']
  self.t.findAll('[a-z0-9]', 2).size() == 2
  self.t.split(',') == ['a', 'b', '', 'c']
  self.t.split(',', 2)[1] == 'b,,c'
  self.t.replace(',', '$&', 2) == 'a$&b$&,c'
  self.t.replace(',', '') == 'abc'
  self.t.indexOf(',') == 1 && self.t.lastIndexOf(',') == 4 && self.t.indexOf(',', 2) == 3
  self.s.substring(1, 3) == 'eb' && self.s.charAt(0) == 'W' && self.s.substring(4) == '1'
  int(self.t) == 12
  double(self.n) < 3.5 && int(self.d) == 2
  '%s has %d%%'.format([self.s, self.n]) == 'Web-1 has 3%'
  self.words.join('/') == 'b/a/b'
  self.words.all(w, self.words.exists_one(v, v == w))
  self.words.filter(w, w != 'a').map(w, w + w) == ['bb', 'bb']
  self.words.map(w, w == 'a', 1).size() == 1
  (self.words + ['z']).size() == 4
  self.words.isSorted()
  self.words.indexOf('b') == 0 && self.words.lastIndexOf('b') == 2
  self.words[2] == 'b'
  'a' in self.words
  self.numbers.sum() == 6
  self.numbers.size() > 0 && self.numbers.min() == 1 && self.numbers.max() == 3
  self.numbers.all(i, n, n == i + 1)
  self.numbers.transformList(i, n, n > 1, i) == [1, 2]
  sets.contains(self.words, ['a', 'b']) && sets.equivalent(self.words, ['a', 'b'])
  sets.intersects(self.set, ['c'])
  self.keyed.all(k, k.size > 0)
  self.keyed.exists(k, k.size == 1)
  self.keyed.all(k, k.?size.orValue(1) == 1)
  self.map.all(k, self.map[k] != '')
  self.map.exists(k, v, k == 'a' && v == 'x')
  self.map['b-c'] == ''
  'constructor' in self.map
  has(self.map.a)
  self.map == {'z': 'x'}
  {1: 'a', 3: 'b'}[self.n] == 'b'
  self.map[?'a'].hasValue()
  self.?open.known.orValue('none') == 'x'
  self.?s.or(self.?t).hasValue()
  self.?n == optional.of(3)
  self.?n.optMap(n, n + 1).orValue(0) == 4
  self.words[?1].orValue('') == 'a'
  self.inner.kind == 'A' && self.inner.metadata.name == 'm'
  duration(self.t) > duration('1s')
  quantity(self.t).isGreaterThan(quantity('11500m'))
  quantity('1.5Gi').compareTo(quantity('1536Mi')) == 0 && quantity('1k').add(24) == quantity('1Ki')
  quantity('2M').sub(quantity('1k')).asInteger() == 1999000 && !quantity('1.5').isInteger()
  cidr('10.1.2.3/8').containsIP('10.255.0.1') && !cidr('10.0.0.0/16').containsCIDR('10.0.0.0/8')
  string(cidr('2001:db8::1/32').masked()) == '2001:db8::/32' && cidr('::1/128').ip().isLoopback()
  url('https://u:p@[::1]:80/a%20b?k=1&k=2#f').getQuery() == {'k': ['1', '2']}
`);

/** These rest on the schema. */
export const inRules = lines(`
  self.d / 4.0 == 0.5
  self.max__dash__size == 5 && self.a__dot__b__slash__c == self.x__underscores__y
  self.__if__ == self.__namespace__
  self.wait == duration('1h30m')
  self.wait > duration('24h') && self.wait.getHours() == 48
  self.when + self.wait < timestamp('2030-01-31T11:30:01Z')
  self.when - self.day == duration('10h') && self.when.getHours() == 10
  self.blob == b'hi' && size(self.blob) == 2 && string(self.blob) == 'hi'
  self.set == ['b', 'a']
  ['b', 'a'] == self.set
  self == oldSelf
  self.set == oldSelf.set
  self.keyed == oldSelf.keyed
  self.words == oldSelf.words
  self.when == oldSelf.when
  self.open == oldSelf.open
  self.n >= oldSelf.n
  oldSelf.keyed.all(k, k in self.keyed)
`);

/** These are for policies, with `self` for the object's spec. A CRD would find some too costly. */
export const inPolicies = lines(`
  string(self.n) + self.s == '3Web-1'
  self.?map.optFlatMap(m, m[?'z']) == optional.none()
  self.nothing == 1
  self.nothing == 1 || self.n == 3
  self.maybe == null
  self['max-size'] == 5 && self.open.extra == [1]
  type(self.d) == int
  type(self.map) == map && type(self.words) == list
  self.set == ['b', 'a']
  oldObject == null
  oldObject.spec.n == self.n
  has(oldObject.spec)
  oldObject.?spec.n.orValue(0) == 0
  request.operation == 'CREATE' && request.name == object.metadata.name
  request.namespace == namespaceObject.metadata.name && request.kind.kind == object.kind
  request.resource.resource == 'samples' && !has(request.subResource)
  has(object.metadata.annotations)
`);

/** Each is tried on every one of `texts`. */
export const onTexts = lines(`
  isQuantity(self)
  isQuantity(self) && quantity(self).isLessThan(quantity('1Ki'))
  isIP(self)
  ip(self).family() == 4
  isIP(self) && ip.isCanonical(self)
  isIP(self) && ip(self).isGlobalUnicast()
  isIP(self) && (ip(self).isLinkLocalMulticast() || ip(self).isLinkLocalUnicast() || ip(self).isUnspecified())
  isCIDR(self) && cidr(self).prefixLength() == 8
  isURL(self)
  url(self).getScheme() == 'https'
  isURL(self) && url(self).getHostname() in ['example.com', '::1'] && url(self).getPort() == '80'
  isURL(self) && url(self).getEscapedPath() == '/a'
  duration(self) >= duration('1m')
  int(self) > 0
  format.dns1123Label().validate(self).hasValue()
  format.dns1123SubdomainPrefix().validate(self).hasValue()
  !format.dns1035Label().validate(self).hasValue()
  format.qualifiedName().validate(self).hasValue()
  format.named('labelValue').value().validate(self).hasValue()
`);

export const formats = `bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10 isbn13
  creditcard ssn hexcolor rgbcolor date duration datetime password k8s-short-name k8s-long-name made-up`.split(/\s+/);

export const texts = [
  ...['', ' ', '1 ', '3 days', 'a b', 'rgb(1, 2,255)', 'http://a b/', 'Jo <a@b.c>'],
  ...`0 1 +1 -1 007 1.5 .5 1e3 1Ki 1ki 1K 500m Mi 1h30m 1.5h 1d 1x -90s h a A web-1 w-1 -a a- a.b- a_b a.b example.com
    example.c0m a..b é.com a.b/c a/b/c /a a/ * 10.0.0.1 010.0.0.1 256.0.0.1 10.0.0 127.0.0.1 0.0.0.0 224.0.0.9 169.254.0.1
    :: ::1 fe80::1 fe80::1%eth0 ff02::1 2001:DB8::1 2001:db8:0:0:1::1 2001:db8::1:0:0:1 1::2::3 ::ffff:1.2.3.4 ::1.2.3.4
    1:2:3:4:5:6:7:8 1:2:3:4:5:6:7 10.0.0.0/8 10.0.0.1/08 10.0.0.0/33 ::/8 https://example.com:80/a HTTPS://[::1]:80
    https://example.com:x https://a/%zz https://a/a#b https:// mailto:a@b.c //a/a a@b.c a@ @b a..b@c 2030-01-31 2030-02-30
    2030-1-31 2030-01-31T12:00:00Z 2030-01-31t12:00:00.5+02:00 2030-01-31T24:00:00Z 2030-01-31T12:00:00 #f80 ff8800 #ff88
    00:1a:2b:3c:4d:5e 001a.2b3c.4d5e 00:1a-2b:3c:4d:5e 123-45-6789 123456789 0321751043 978-0321751041 0321751044
    4111111111111111 4111111111111112 507f1f77bcf86cd799439011 9b2c7c1e-5f0a-4b6e-8d3a-1c2b3a4d5e6f
    9B2C7C1E5F0A3B6E1D3A1C2B3A4D5E6F rgb(1,2,256)`.split(/\s+/),
];
