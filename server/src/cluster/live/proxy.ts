import net from 'node:net';
import { Failure } from '../../core/failure';
import type { Target } from '../kubeconfig';

/** The proxy that kubectl would use: the cluster's `proxy-url`, or else what the environment says. */
export function proxyFor({ name, url, cluster }: Target, env: NodeJS.ProcessEnv): URL | undefined {
  const variable = (upper: string) => env[upper] || env[upper.toLowerCase()] || '';
  const variableName = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const setting = cluster.proxyUrl ?? (isExempt(url, variable('NO_PROXY')) ? '' : variable(variableName));
  if (!setting) return undefined;
  const proxy = setting.includes('://') ? setting : `http://${setting}`;
  if (/^(https?|socks5h?):/i.test(proxy) && URL.canParse(proxy)) return new URL(proxy);
  const source = cluster.proxyUrl ? `The proxy-url of context "${name}"` : variableName;
  throw new Failure('kubeconfig', `${source} is not an http, https or socks5 URL. Correct it.`);
}

export function isSocks(proxy: URL): boolean {
  return proxy.protocol.startsWith('socks');
}

/** Without the brackets around an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

function isExempt(url: URL, noProxy: string): boolean {
  const host = hostOf(url);
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const rules = ['127.0.0.0/8', '::1', ...noProxy.toLowerCase().split(',')];
  return host === 'localhost' || rules.some((rule) => matches(rule.trim(), host, port));
}

function matches(rule: string, host: string, port: string): boolean {
  if (rule === '*') return true;
  const [, bracketed, plain, rulePort = port] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(rule) ?? [];
  const pattern = bracketed ?? plain ?? rule;
  if (!pattern || rulePort !== port) return false;
  if (net.isIP(host)) return isInRange(host, pattern);
  const domain = pattern.replace(/^\*(?=\.)/, '');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function isInRange(address: string, range: string): boolean {
  const version = net.isIP(address);
  const [family, width] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const [start = '', bits = String(width)] = range.split('/');
  if (net.isIP(start) !== version || !/^\d+$/.test(bits) || Number(bits) > width) return false;
  const list = new net.BlockList();
  list.addSubnet(start, Number(bits), family);
  return list.check(address, family);
}
