local TIMEOUT_MS = 30000

local function expect(what, pattern, read)
  local shown = vim.wait(TIMEOUT_MS, function()
    return read():find(pattern) ~= nil
  end)
  assert(shown, ("Neovim shows no %s with %q. It shows: %s"):format(what, pattern, read()))
  io.stdout:write(("Neovim shows the %s.\n"):format(what))
end

local function diagnostics()
  return vim.iter(vim.diagnostic.get(0)):map(function(found)
    return found.message
  end):join("\n")
end

local function popup()
  local window = vim.b.lsp_floating_preview
  local lines = window and vim.api.nvim_buf_get_lines(vim.fn.winbufnr(window), 0, -1, true)
  return table.concat(lines or {}, "\n")
end

local passed, failure = pcall(function()
  expect("diagnostic", vim.env.DIAGNOSTIC, diagnostics)
  vim.fn.search([[\$\zsservice]])
  vim.cmd.normal("K")
  expect("hover", vim.env.EXPANSION, popup)
end)
if not passed then
  io.stderr:write(failure, "\n")
end
vim.cmd.cquit({ count = passed and 0 or 1 })
