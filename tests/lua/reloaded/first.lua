return require("reloaded.bodies").first()
