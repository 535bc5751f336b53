-- Uses Neovim's own commands on project.txtar, and prints what the user then sees.

local function say(text) io.stdout:write(text, '\n') end

-- Neovim reports an empty or failed answer here. That ends a wait, so no failure depends on the clock.
local failure
vim.notify = function(message) failure = message end
vim.lsp.handlers['window/showMessage'] = function(_, params) failure = params.message end
vim.lsp.config('tine', { on_exit = function(code) failure = 'the server exited with ' .. code end })

local function await(condition)
  local hour = 3600 * 1000
  vim.wait(hour, function() return failure ~= nil or condition() end, 5)
  assert(not failure, failure)
end

local function await_server()
  assert(vim.list_contains(vim.lsp.config.tine.filetypes, vim.bo.filetype), 'not served: ' .. vim.bo.filetype)
  await(function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
end

local function move_to(pattern)
  await_server()
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, 'not found: ' .. pattern)
end

-- place gives a line from a column on. A copy's path is cut down to the repo's.
local function place(buffer, line, column)
  vim.fn.bufload(buffer)
  local path = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':.'):gsub('^/.*/tine/lsp/%x+/main/', 'copy of ')
  return ('%s:%d: %s'):format(path, line, vim.fn.getbufoneline(buffer, line):sub(column))
end

local function cursor() return place(vim.fn.bufnr(), vim.fn.line('.'), vim.fn.col('.')) end

local function definition(pattern)
  move_to(pattern)
  local before = cursor()
  vim.lsp.buf.definition()
  await(function() return cursor() ~= before end)
  say('definition ' .. cursor())
end

local function quickfix(label, command, pattern)
  move_to(pattern)
  local window = vim.api.nvim_get_current_win()
  vim.fn.setqflist({}, 'f')
  command()
  await(function() return #vim.fn.getqflist() > 0 end)
  local lines = vim.tbl_map(function(item)
    local caller = label == 'caller' and item.text .. ' at ' or ''
    return label .. ' ' .. caller .. place(item.bufnr, item.lnum, item.col)
  end, vim.fn.getqflist())
  table.sort(lines)
  say(table.concat(lines, '\n'))
  vim.cmd.cclose()
  vim.api.nvim_set_current_win(window)
end

local function hover_lines()
  vim.lsp.buf.hover()
  await(function() return vim.b.lsp_floating_preview ~= nil end)
  local window = vim.b.lsp_floating_preview
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  vim.api.nvim_win_close(window, true)
  vim.b.lsp_floating_preview = nil
  return lines
end

local function hover(pattern)
  move_to(pattern)
  local lines
  -- On a stalled machine, a hover comes without the forks.
  for _ = 1, 100 do
    lines = hover_lines()
    if not table.concat(lines):find('not compared in time') then break end
  end
  for _, line in ipairs(lines) do
    if line ~= '' then say('hover ' .. line) end
  end
end

local function main()
  definition([[pump\.\zsfill(1)]])

  -- None of this is saved. The definition moves down, stop calls the other overload, and top is new.
  await_server()
  vim.cmd('normal! ggO// One more line.')
  -- Neovim holds a buffer's changes back for a moment, unless a request is made from that buffer.
  definition([[^void \zsPump]])
  vim.cmd.buffer('lib/main.cpp')
  vim.cmd([[%s/fill(0)/fill("none")/]])
  vim.fn.append(2, { 'void top(Pump *p) {', '  /* é😀 */ p->fill(2);', '}' })
  definition([[pump\.\zsfill("none")]])
  vim.cmd.buffer('lib/main.cpp')
  quickfix('reference', vim.lsp.buf.references, [[p->\zsfill]])
  quickfix('caller', vim.lsp.buf.incoming_calls, [[p->\zsfill]])
  hover([[p->\zsfill]])

  definition([[\<rinse(]])
  say('read-only ' .. tostring(vim.fn.getfperm(vim.fn.expand('%')) == 'r--------'))
  definition('fill')

  vim.cmd.edit('lib/Parts.td')
  vim.fn.append('$', 'def Hose : Part;')
  definition([[Hose : \zsPart]])
  say('servers ' .. #vim.lsp.get_clients())
end

local ok, err = xpcall(main, debug.traceback)
if not ok then say(err) end
vim.cmd(ok and 'qall!' or 'cquit!')
