-- Uses `xmlproof lsp` through Neovim's own client, in a copy of the orders example. See run.

local function wait(what, holds)
  assert(vim.wait(60000, holds, 20), "waited in vain for " .. what)
end

local function codes(buffer)
  return table.concat(vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(buffer)), " ")
end

local function expect(buffer, wanted)
  vim.wait(60000, function() return codes(buffer) == wanted end, 20)
  assert(codes(buffer) == wanted, ("expected `%s` in %s, got `%s`"):format(wanted, vim.fn.bufname(buffer), codes(buffer)))
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

--- Changes the text of a buffer without saving it.
local function replace(buffer, old, new)
  local changed, count = text(buffer):gsub(vim.pesc(old), new, 1)
  assert(count == 1, old .. " is not in the buffer")
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(changed, "\n"))
end

--- The position just after `before`.
local function after(buffer, before)
  for index, line in ipairs(vim.api.nvim_buf_get_lines(buffer, 0, -1, true)) do
    local _, last = line:find(before, 1, true)
    if last then return { line = index - 1, character = select(2, vim.str_utfindex(line, last)) } end
  end
  error(before .. " is not in the buffer")
end

local function test()
  local client = vim.lsp.start_client({ cmd = { vim.env.XMLPROOF, "lsp" }, flags = { debounce_text_changes = 0 } })

  local function open(name)
    local buffer = vim.fn.bufadd(name)
    vim.fn.bufload(buffer)
    vim.lsp.buf_attach_client(buffer, client)
    return buffer
  end

  local function ask(buffer, method, params)
    params.textDocument = { uri = vim.uri_from_bufnr(buffer) }
    local answer = vim.lsp.buf_request_sync(buffer, "textDocument/" .. method, params, 60000)[client]
    return assert(answer.result, method .. " gave nothing: " .. vim.inspect(answer))
  end

  -- With no project file there is no schema. One that appears on disk is followed.
  local order = open("orders/order-1003.xml")
  expect(order, "no-schema")
  vim.fn.writefile({ "[[check]]", "files = 'orders'", "schema = 'orders.xsd'" }, "xmlproof.toml")
  expect(order, "value-not-allowed")

  -- Places count UTF-16 units, and a fix mends unsaved text.
  replace(order, "<status>", "<!--😀--><status>")
  local position = after(order, "<status>")
  local actions = ask(order, "codeAction", { range = { start = position, ["end"] = position }, context = { diagnostics = {} } })
  assert(vim.deep_equal(actions[1].diagnostics[1].range.start, position), vim.inspect(actions))
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  assert(text(order):find("<status>shipped</status>", 1, true), text(order))
  expect(order, "")

  local labels = vim.tbl_map(function(item) return item.label end, ask(order, "completion", { position = position }))
  assert(vim.deep_equal(labels, { "pending", "shipped" }), vim.inspect(labels))
  assert(ask(order, "hover", { position = after(order, "<sta") }).contents.value:find("<status>", 1, true))
  local declaration = ask(order, "definition", { position = after(order, "<sta") })
  assert(vim.fn.readfile(vim.uri_to_fname(declaration.uri))[declaration.range.start.line + 1]:find('name="status"', 1, true))

  vim.lsp.util.apply_text_edits(ask(order, "formatting", { options = { tabSize = 6, insertSpaces = true } }), order, "utf-16")
  assert(text(order):find("\n      <status>", 1, true), text(order))

  -- The schema changes on disk, and then in a buffer that is not saved.
  local saved = vim.fn.readfile("orders.xsd")
  vim.fn.writefile(vim.tbl_map(function(line) return (line:gsub('"shipped"', '"sent"')) end, saved), "orders.xsd")
  expect(order, "value-not-allowed")
  local schema = open("orders.xsd")
  replace(schema, '"sent"', '"shipped"')
  expect(order, "")
  replace(schema, "xs:string", "xs:strng")
  expect(schema, "undefined-name")
  expect(order, "no-schema")
  wait("the reason", function() return vim.diagnostic.get(order)[1].message:find("the schema has an error") ~= nil end)
  assert(#ask(schema, "completion", { position = after(schema, '"xs:str') }) > 0)
  replace(schema, "xs:strng", "xs:string")
  expect(order, "")

  local contract = open("orders.odcs.yaml")
  replace(contract, "logicalType: string", "logicalType: text")
  wait("the contract's mistake", function() return codes(contract) ~= "" end)

  vim.fn.writefile({
    '<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2"><pattern><rule context="status">',
    '<assert test="string-length() lt 3">A status is short</assert></rule></pattern></schema>',
  }, "orders.sch")
  local project, rules = open("xmlproof.toml"), open("orders.sch")
  replace(project, "schema =", "rules = 'orders.sch'\nschema =")
  expect(order, "rule-failed")
  replace(rules, "lt 3", "lt")
  wait("the mistake in the rule", function() return codes(rules) ~= "" end)
  replace(rules, ' lt"', ' lt 30"')
  expect(order, "")

  replace(project, "schema =", "shcema =")
  expect(project, "invalid-project-file")
  expect(order, "no-schema")

  vim.lsp.stop_client(client)
  wait("the server to end", function() return vim.lsp.client_is_stopped(client) end)
end

local passed, reason = xpcall(test, debug.traceback)
io.stdout:write(passed and "ok: xmlproof lsp in Neovim\n" or reason .. "\n")
vim.cmd(passed and "qall!" or "cquit")
