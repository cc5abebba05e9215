return require("reloaded.bodies").second()
