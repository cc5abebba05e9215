return require("reloaded.bodies").third()
