import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { lab } from '../lsp/lab';
import { pathWithCli } from '../support/cli';
import { describeWith } from '../support/cluster';
import { codeBlocks } from '../support/docs';
import { deployment } from '../support/manifests';

const session = `
vim.cmd.edit('web.yaml')
local function await(read)
  assert(vim.wait(60000, function() return read() ~= nil end), 'Nothing came.')
  return read()
end
local diagnostic = await(function() return vim.diagnostic.get(0)[1] end)
local hint = await(function() return vim.lsp.inlay_hint.get({ bufnr = 0 })[1] end)
vim.api.nvim_win_set_cursor(0, { 6, 3 })
vim.cmd.normal('K')
local popup = await(function() return vim.b.lsp_floating_preview end)
local hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, false)
io.write(vim.json.encode({ diagnostic = diagnostic, hint = hint.inlay_hint.label, hover = table.concat(hover, '\\n') }))
`;

describeWith('nvim')('Neovim, set up as docs/neovim.md says', () => {
  it('shows a diagnostic, a hint and a hover', async () => {
    const box = await lab();
    await box.applyAs('gitops', deployment({ replicas: 2 }));
    await box.bash('kubectl scale deployment web --replicas=5');
    box.write('web.yaml', deployment({ replicas: 2 }));
    box.write('init.lua', codeBlocks('neovim.md', 'lua')[0]);
    box.write('session.lua', session);
    const kubeconfig = box.write(
      'kubeconfig',
      readFileSync(box.kubeconfig('viewer'), 'utf8').replaceAll('"lab"', '"staging"'),
    );

    const { status, stdout, stderr } = await box.run('nvim', ['--headless', '-u', 'init.lua', '-l', 'session.lua'], {
      env: { PATH: pathWithCli(box), HOME: box.dir, KUBECONFIG: kubeconfig },
    });
    expect([status, stderr]).toEqual([0, '']);
    expect(JSON.parse(stdout)).toMatchObject({
      diagnostic: { code: 'conflict', lnum: 5, col: 2, message: expect.stringContaining('5 live and 2 here') },
      hint: expect.stringContaining('kubectl'),
      hover: expect.stringContaining('Someone ran kubectl scale.'),
    });
  });
});
