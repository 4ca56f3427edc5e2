-- Edits the file in arg[1] with the server in arg[2]. A failed assertion makes Neovim exit with 1.
local servers = { gopls = { arg[2] } }
if arg[3] == 'lsp' then
  servers = { gopls = { 'gopls' }, perflint = { arg[2], 'lsp' } }
end
for name, cmd in pairs(servers) do
  vim.lsp.config(name, { cmd = cmd, filetypes = { 'go' }, root_markers = { 'go.mod' } })
  vim.lsp.enable(name)
end
vim.cmd.edit(arg[1])

local function from(source)
  local found = vim.tbl_filter(function(d) return d.source == source end, vim.diagnostic.get(0))
  table.sort(found, function(a, b) return a.lnum < b.lnum end)
  return found
end

local function await(what, done)
  assert(vim.wait(120000, done, 20), what .. ': ' .. vim.inspect(vim.diagnostic.get(0)))
end

local function covered(d)
  return vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
end

-- Applies an action on the first finding. It is on offer once the text has been analysed.
local function act(wanted)
  local tick = vim.b.changedtick
  vim.api.nvim_win_set_cursor(0, { from('perflint')[1].lnum + 1, 0 })
  local offered = false
  await('an action', function()
    local params = vim.lsp.util.make_range_params(0, 'utf-16')
    params.context = { diagnostics = {} }
    for _, response in pairs(vim.lsp.buf_request_sync(0, 'textDocument/codeAction', params, 120000)) do
      offered = offered or vim.iter(response.result or {}):any(wanted)
    end
    return offered
  end)
  vim.lsp.buf.code_action({ apply = true, filter = wanted })
  await('an edit', function() return vim.b.changedtick ~= tick end)
end

await('both sources', function() return #from('perflint') == 2 and #from('assign') == 1 end)
local d = from('perflint')[1]
assert(covered(d) == 'fmt.Sprintf("%d", id)', covered(d))
assert(d.code == 'format/sprintf' and d.severity == vim.diagnostic.severity.INFO, vim.inspect(d))

vim.api.nvim_win_set_cursor(0, { d.lnum + 1, d.col + #'fmt.' })
local function at_cursor(client) return vim.lsp.util.make_position_params(0, client.offset_encoding) end
local hover = vim.lsp.buf_request_sync(0, 'textDocument/hover', at_cursor, 120000)
assert(vim.inspect(hover):find('Sprintf formats'), vim.inspect(hover))

assert(vim.inspect(hover):find('format/sprintf'), vim.inspect(hover))
vim.lsp.inlay_hint.enable(true)
await('an inlay hint', function()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(h) return tostring(h.inlay_hint.label):find('alloc') end)
end)

act(function(a) return a.isPreferred and a.data and a.data.perflint ~= nil end)
await('one finding less', function()
  local left = from('perflint')
  return #left == 1 and covered(left[1]) == 'fmt.Sprintf("%s:%d", name, id)'
end)
act(function(a) return a.kind == 'source.fixAll.perflint' end)
await('no finding', function() return #from('perflint') == 0 and #from('assign') == 1 end)
vim.cmd.write()
