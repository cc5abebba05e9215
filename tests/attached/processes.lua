-- Running scripts in interpreters of their own.
local lu = require "luaunit"

local processes = {}

--- Writes the files into a new folder, and runs its "main.lua" there, once for each list of arguments that follows.
--- Gives what each process wrote to its output and its standard error.
function processes.run(files, ...)
  local folder = assert(io.popen("mktemp -d")):read("l")
  for name, text in pairs(files) do
    assert(io.open(folder .. "/" .. name, "w")):write(text):close()
  end
  local outputs, failure = {}, nil
  for i, arguments in ipairs({ ... }) do
    local process = assert(io.popen(("export LUA_CPATH=$(realpath -m '%s'); cd '%s' && '%s' main.lua %s 2>&1")
      :format(package.cpath, folder, arg[-1], arguments)))
    outputs[i] = process:read("a")
    failure = failure or not process:close() and outputs[i]
  end
  os.execute(("rm -r '%s'"):format(folder))
  lu.assertEvalToFalse(failure, failure or nil)
  return table.unpack(outputs)
end

--- The same for one script.
function processes.run_script(script)
  return processes.run({ ["main.lua"] = script }, "")
end

return processes
