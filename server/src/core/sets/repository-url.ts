/** The same for every spelling of a Git repository's address: HTTPS, SSH, `git@host:path`, with or without `.git`. */
export function repositoryKey(url: string): string {
  const address = url
    .trim()
    .replace(/\/+$/, '')
    .replace(/\/?\.git$/, '');
  const local = /^(?:file:\/\/)?(\/.*)/.exec(address)?.[1];
  if (local) return local;
  const [, host = '', place = address] =
    /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?[/:]?(.*)/i.exec(address) ??
    /^(?:[^/@]*@)?([^/:]+)[:/]\/?(.*)/.exec(address) ??
    [];
  // Hosts keep SSH on a name of its own. Azure DevOps and Bitbucket also spell the path differently there.
  const path = place.replace(/^(v3|scm)\//, '').replace('/_git/', '/');
  return `${host.replace(/^(alt)?ssh\./, '')}/${path}`.toLowerCase();
}
