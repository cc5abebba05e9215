-- The content that test_reload.lua reloads: whatever the test has put in `_G.reloaded_content`.
_G.reloaded_content()
