// An esbuild plugin. client-node's KubeConfig imports much that we never call, and all of it would load on connecting.
import path from 'node:path';

const leftOut = (...names) =>
  names.map((name) => `export function ${name}() { throw new Error('${name} is not in the bundle'); }`).join('\n');

/** KubeConfig asks each of these whether a user is theirs. None is, since we hand it no `exec` or `authProvider`. */
const idleAuthenticator = (name) => `export class ${name} { isAuthProvider() { return false; } }`;

/** The code that takes the place of each import. */
const standIns = {
  './gen/index.js': leftOut('createConfiguration', 'ServerConfiguration'),
  'node-fetch': leftOut('Headers'),
  hpagent: leftOut('HttpProxyAgent', 'HttpsProxyAgent'),
  'js-yaml': 'export default {};',
  'node:child_process': 'export default {};',
  './azure_auth.js': idleAuthenticator('AzureAuth'),
  './exec_auth.js': idleAuthenticator('ExecAuth'),
  './file_auth.js': idleAuthenticator('FileAuth'),
  './gcp_auth.js': idleAuthenticator('GoogleCloudPlatformAuth'),
  './oidc_auth.js': idleAuthenticator('OpenIDConnectAuth'),
  // The real one, loaded only for those who have such a proxy.
  'socks-proxy-agent': `export function SocksProxyAgent(...args) {
    return new (require('socks-proxy-agent').SocksProxyAgent)(...args);
  }`,
};

const namespace = 'client-node-stand-in';
const kubeConfigModule = path.normalize('@kubernetes/client-node/dist/config.js');

export const slimClientNode = {
  name: 'slim-client-node',
  setup({ onResolve, onLoad }) {
    const filter = new RegExp(`^(${Object.keys(standIns).join('|')})$`);
    onResolve({ filter }, ({ path: name, importer, resolveDir }) =>
      importer.endsWith(kubeConfigModule) ? { namespace, path: name, pluginData: resolveDir } : undefined,
    );
    onLoad({ namespace, filter }, ({ path: name, pluginData }) => ({
      contents: standIns[name],
      resolveDir: pluginData,
    }));
  },
};
