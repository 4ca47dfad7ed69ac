-- Drives `kshelf lsp` from Neovim, set up as docs/editor.md says. It runs at the top of the checkout, with kshelf on the PATH.

local function eventually(what, condition)
  assert(vim.wait(60000, condition, 20), "never happened: " .. what)
end

local function finding(rule)
  return vim.tbl_filter(function(each) return each.code == rule end, vim.diagnostic.get(0))[1]
end

local function ask(method, params)
  local _, response = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000)))
  return assert(response.result, method .. " gave nothing")
end

local function test()
  local manual = table.concat(vim.fn.readfile("docs/editor.md"), "\n")
  assert(loadstring(manual:match("```lua\n(.-)```")))()

  -- Nothing is saved, and the misspelt name follows characters of three and four bytes.
  local sample = vim.fn.readfile("resources/demo-kb/examples/samples/softmax/row_softmax_impl.py")
  vim.cmd("edit " .. vim.fn.tempname() .. ".py")
  eventually("the server starts", function() return vim.lsp.buf.server_ready() and next(vim.lsp.buf_get_clients(0)) end)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, sample)
  local row = vim.fn.search("pl.exp(") - 1
  local start = '            _ = "核𝛼"; pl.'
  vim.api.nvim_buf_set_lines(0, row, row + 1, true, { start .. "expp(result, result)" })
  eventually("a finding appears", function() return finding("unknown-operation") end)
  local found = finding("unknown-operation")
  assert(found.lnum == row and found.col == #start and found.end_col == #start + 4, vim.inspect(found))

  vim.api.nvim_win_set_cursor(0, { row + 1, #start })
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  eventually("the fix mends it", function() return not finding("unknown-operation") end)
  assert(vim.api.nvim_get_current_line() == start .. "exp(result, result)", vim.api.nvim_get_current_line())

  assert(ask("hover", vim.lsp.util.make_position_params()).contents.value:find("pipe V", 1, true))
  local labels = vim.tbl_map(function(item) return item.label end, ask("completion", vim.lsp.util.make_position_params()))
  assert(vim.tbl_contains(labels, "expand_div"))

  vim.cmd("edit! resources/demo-kb/README.md")
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { "", "[A page](gone.md)" })
  eventually("a broken link is found", function() return finding("broken-link") end)

  local client = vim.lsp.get_active_clients()[1]
  local exit_code
  client.config.on_exit = function(code) exit_code = code end
  client.stop()
  eventually("the server exits", function() return exit_code end)
  assert(exit_code == 0, "the server exited with " .. exit_code)
end

local passed, failure = xpcall(test, debug.traceback)
if not passed then io.stderr:write(failure .. "\n") end
vim.cmd(passed and "qall!" or "cquit!")
